// A montage's `warps`.
#include "graph/settings/file_settings.hpp"

namespace lissom {
namespace {

void describe_warp(Fields& fields, WarpWindow& window) {
  const auto refuse = [&](std::string_view key, std::string_view cause) {
    if (fields.reading()) fields.error(key, Error(ErrorCode::bad_input, cause));
  };
  const auto has_vector = [&](const Field& field, VectorExpression& value, Quantity quantity) {
    fields.expression(field, value, quantity);
    return fields.is(field, Shape::text) || fields.is(field, Shape::list);
  };
  fields.number({"at", "Seconds on the montage's clock at which the window opens."}, window.at, not_negative);
  if (float until = 0; fields.number(
          {"until", "Seconds by which it has arrived; by default the montage's end."}, until, not_negative))
    window.until = until;
  const bool has_target =
      has_vector({"target", "Where the character has to be by `until`: metres in the world."}, window.target,
                 Quantity::length);
  const bool has_facing = has_vector(
      {"facing", "The direction in the world that it faces by then. Zeros keep the clip's own turn."},
      window.facing, Quantity::direction);
  fields.flag({"face_target", "Turns it to face the target, as seen from where the window opens."},
              window.faces_target);
  fields.bone({"bone", "Brings this bone to the target, in place of the character's origin."}, window.bone);
  fields.vector({"offset", "Metres in model space from the origin or the bone to the point that arrives."},
                window.offset);
  fields.flag({"travel", "False leaves the travel over the ground as it is."},
              window.warps[WarpChannel::travel]);
  fields.flag({"height", "False leaves the height as it is."}, window.warps[WarpChannel::height]);
  const auto limit = [&](const Field& field, float& value, Range range, float unit = 1) {
    if (float given = 0; fields.number(field, given, range)) value = given * unit;
  };
  limit(
      {"max_stretch", "The most that the clip's travel in the window is multiplied by; by default no limit."},
      window.max_stretch, {1, 1e6F});
  limit(
      {"max_distance", "The most metres of model space that it travels in the window; by default no limit."},
      window.max_distance, not_negative);
  limit({"max_height", "The most metres of model space that it rises or falls in it; by default no limit."},
        window.max_height, not_negative);
  limit({"max_turn", "The most degrees that are added to the clip's turn; by default no limit."},
        window.max_turn, {0, 180}, math::radians(1));

  window.warps[WarpChannel::travel] &= has_target;
  window.warps[WarpChannel::height] &= has_target;
  window.warps[WarpChannel::turn] = has_facing || window.faces_target;
  if (has_facing && window.faces_target) {
    refuse("face_target", R"(a warp has "facing" or "face_target", not both)");
  } else if (!has_target && (!has_facing || window.bone || window.offset != Vec3{})) {
    refuse("", R"(a warp needs a "target", unless it only has a "facing")");
  } else if (!window.warps[WarpChannel::travel] && !window.warps[WarpChannel::height] &&
             !window.warps[WarpChannel::turn]) {
    refuse("", R"(a warp without "travel" and "height" needs "facing" or "face_target")");
  }
}

/// What a bone is measured in has to be what is shown.
void check_bone_is_shown(Fields& fields, const Montage& montage, const WarpWindow& window) {
  const float speed = std::fabs(montage.rate);
  if (!window.bone || montage.blend == BlendKind::inertial || speed == 0) return;
  const float played = (montage.rate < 0 ? montage.duration - window.at : window.until) / speed;
  const float trigger = montage.blend_out_trigger < 0 ? montage.blend_out : montage.blend_out_trigger;
  const bool is_going_out = !montage.holds && montage.duration / speed - played < trigger - 1e-3F;
  if (!is_going_out && played > montage.blend_in - 1e-3F) return;
  fields.warn("warps", Error(ErrorCode::bad_input, "the warp that ends at ", window.until,
                             " s will miss with its bone, because the montage is blending ",
                             is_going_out ? "out" : "in", " then"));
}

void check_overlap(Fields& fields, const WarpWindow& a, const WarpWindow& b) {
  constexpr std::string_view names[] = {"travel", "height", "turn"};
  for (std::size_t channel = 0; a.at < b.until && b.at < a.until && channel < WarpChannel::count; ++channel) {
    if (!a.warps[channel] || !b.warps[channel]) continue;
    return fields.error("warps", Error(ErrorCode::bad_input, "the warps at ", a.at, " s and ", b.at,
                                       " s overlap, and both change the ", names[channel]));
  }
}

}  // namespace

void describe_warps(Fields& fields, std::span<WarpWindow>& warps) noexcept {
  fields.list({"warps", "Windows in which its root motion is bent, so that it arrives on a target."}, warps,
              [&](WarpWindow& window) { describe_warp(fields, window); });
  if (warps.size() <= max_warps) return;
  fields.error("warps", Error(ErrorCode::over_limit, "a montage has at most ", max_warps, " warps"));
  warps = {};
}

void settle_warps(Fields& fields, Montage& montage) noexcept {
  constexpr float typed = 1e-3F;  // A duration that is given to three decimals still means the end.
  if (montage.is_additive && !montage.warps.empty())
    return fields.error("warps",
                        Error(ErrorCode::bad_input, "an additive montage has no root motion to warp"));
  for (WarpWindow& window : montage.warps) {
    if (window.until > montage.duration + typed) {
      fields.warn("warps", Error(ErrorCode::bad_input, "a warp is to end at ", window.until,
                                 " s, and ends with the montage at ", montage.duration, " s"));
    }
    window.until = window.until < 0 ? montage.duration : math::min(window.until, montage.duration);
    if (window.until < window.at + typed) {
      return fields.error("warps", Error(ErrorCode::bad_input, "the warp at ", window.at,
                                         R"( s needs an "until" that is later)"));
    }
    for (const WarpWindow* earlier = montage.warps.data(); earlier != &window; ++earlier)
      check_overlap(fields, *earlier, window);
    check_bone_is_shown(fields, montage, window);
  }
}

}  // namespace lissom
