// A model's uncompressed clips: in from arrays, out as arrays, and edited.
#include <algorithm>
#include <bitset>

#include "authoring/import/limits.hpp"
#include "base/float_mode.hpp"
#include "capi/authoring/model_object.hpp"
#include "lissom/clip_edit.hpp"

namespace lissom::capi {
namespace {

static_assert(static_cast<int>(Interpolation::cubic) == LISSOM_INTERPOLATION_CUBIC);

/// Copies the host's arrays, within the limits of an imported file.
class ClipReader {
 public:
  explicit ClipReader(const Skeleton& skeleton) : skeleton_(skeleton) {}

  Result<RawClip> read(const lissom_raw_clip& host) {
    RawClip clip{.name = host.name, .loop_start = host.loop_start};
    if (!std::isfinite(host.loop_start)) return Error(ErrorCode::bad_input, "its loop_start is not finite");
    if (host.track_count > 0 && host.transform_count > 0)
      return Error(ErrorCode::bad_argument, "it has both tracks and frames");
    LISSOM_TRY(read_tracks(host, clip));
    LISSOM_TRY(read_frames(host, clip));
    LISSOM_LET(curves, span_of(host.curves, host.curve_count, "curves"));
    for (const lissom_curve_track& curve : curves) {
      if (text_of(curve.name).empty()) return Error(ErrorCode::bad_argument, "a curve has no name");
      LISSOM_TRY(read_keys(curve.keys, clip.curves.emplace_back(CurveTrack{curve.name}).keys));
    }
    LISSOM_TRY(read_keys(host.root_translation, clip.root_translation));
    LISSOM_TRY(read_keys(host.root_yaw, clip.root_yaw));
    if (host.root_translation.interpolation != 0 || host.root_yaw.interpolation != 0)
      return Error(ErrorCode::bad_argument, "its root motion must be linear");
    clip.duration = host.duration != 0 ? host.duration : last_time_;
    return clip;
  }

 private:
  Status read_keys(const lissom_keys& host, Keys& keys) {
    LISSOM_LET(interpolation, enum_of(host.interpolation, Interpolation::cubic, "lissom_interpolation"));
    LISSOM_TRY(budget_.take_keys(std::max(host.time_count, host.value_count / 12)));
    LISSOM_LET(times, span_of(host.times, host.time_count, "times"));
    LISSOM_LET(values, span_of(host.values, host.value_count, "values"));
    keys = {interpolation, {times.begin(), times.end()}, {values.begin(), values.end()}};
    if (!times.empty() && std::isfinite(times.back())) last_time_ = std::max(last_time_, times.back());
    return {};
  }

  Status read_tracks(const lissom_raw_clip& host, RawClip& clip) {
    LISSOM_LET(tracks, span_of(host.tracks, host.track_count, "tracks"));
    std::bitset<max_bones> has_track;
    for (const lissom_bone_track& given : tracks) {
      LISSOM_LET(bone, skeleton_.find(text_of(given.bone)));
      if (has_track[bone.value])
        return Error(ErrorCode::bad_argument, "bone ", Quoted{text_of(given.bone)}, " has two tracks");
      has_track[bone.value] = true;
      BoneTrack& track = clip.tracks.emplace_back(BoneTrack{std::string(text_of(given.bone))});
      LISSOM_TRY(read_keys(given.translation, track.translation));
      LISSOM_TRY(read_keys(given.rotation, track.rotation));
      LISSOM_TRY(read_keys(given.scale, track.scale));
    }
    return {};
  }

  Status read_frames(const lissom_raw_clip& host, RawClip& clip) {
    if (host.transform_count == 0) return {};
    const std::size_t bones = skeleton_.bone_count();
    if (host.transform_count % bones != 0) {
      return Error(ErrorCode::bad_argument, host.transform_count, " transforms are not whole frames of ",
                   bones, " bones");
    }
    if (!(host.fps > 0 && host.fps <= 1e6F)) return Error(ErrorCode::bad_argument, "its fps is ", host.fps);
    for (int channel = 0; channel < 3; ++channel) LISSOM_TRY(budget_.take_keys(host.transform_count));
    LISSOM_LET(all, span_of(host.frames, host.transform_count, "frames"));
    std::vector<float> times(all.size() / bones);
    for (std::size_t i = 0; i < times.size(); ++i)
      times[i] = static_cast<float>(static_cast<double>(i) / host.fps);
    last_time_ = std::max(last_time_, times.back());
    for (std::size_t bone = 0; bone < bones; ++bone) {
      const Keys timed{.times = times};
      BoneTrack& track =
          clip.tracks.emplace_back(BoneTrack{std::string(skeleton_.bones()[bone].name), timed, timed, timed});
      for (std::size_t at = bone; at < all.size(); at += bones) {
        const auto& [t, q, s] = all[at];
        track.translation.values.insert(track.translation.values.end(), {t.x, t.y, t.z});
        track.rotation.values.insert(track.rotation.values.end(), {q.x, q.y, q.z, q.w});
        track.scale.values.insert(track.scale.values.end(), {s.x, s.y, s.z});
      }
    }
    return {};
  }

  const Skeleton& skeleton_;
  ImportBudget budget_;
  float last_time_ = 0;
};

lissom_keys view_of(const Keys& keys) {
  return {keys.times.data(), keys.times.size(), keys.values.data(), keys.values.size(),
          static_cast<lissom_interpolation>(keys.interpolation)};
}

struct ClipView {
  RawClip clip;
  std::vector<lissom_bone_track> tracks;
  std::vector<lissom_curve_track> curves;
};

Result<BoneIndex> choose_moving_bone(const ModelObject& self, const char* name) {
  const Model& model = self.model();
  if (name == nullptr) return find_motion_bone(model.bones, model.clips);
  LISSOM_TRY(self.skeleton().find(name));
  return BoneIndex(std::ranges::find(model.bones, std::string_view(name), &ModelBone::name) -
                   model.bones.begin());
}

Result<RawClip> apply_edit(const ModelObject& self, RawClip clip, const lissom_clip_edit& edit) {
  const Model& model = self.model();
  LISSOM_TRY(
      check_index("lissom_travel", static_cast<std::uint32_t>(edit.travel), LISSOM_TRAVEL_IN_PLACE + 1));
  if (!(edit.close_seconds >= 0))
    return Error(ErrorCode::bad_argument, "close_seconds is ", edit.close_seconds);
  LISSOM_LET(bone, choose_moving_bone(self, edit.motion_bone));
  if (edit.start != 0 || edit.end != 0) {
    LISSOM_LET(part, cut(clip, edit.start, edit.end != 0 ? edit.end : clip.duration));
    clip = std::move(part);
  }
  if (edit.center && bone) {
    LISSOM_LET(centered, center(std::move(clip), model.bones, bone, {edit.close_loop, model.forward}));
    clip = std::move(centered);
  }
  if (edit.travel != LISSOM_TRAVEL_KEEP && bone) {
    const bool is_root_motion = edit.travel == LISSOM_TRAVEL_ROOT_MOTION;
    const auto take_out = is_root_motion ? extract_root_motion : make_in_place;
    const bool turn = is_root_motion ? !edit.keep_turn : edit.turn;
    LISSOM_LET(still, take_out(std::move(clip), model.bones, bone, {turn, edit.vertical, edit.close_loop}));
    clip = std::move(still);
  }
  return edit.close_loop ? close_loop(std::move(clip), edit.close_seconds) : std::move(clip);
}

}  // namespace
}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_model_add_clip(lissom_context* context, lissom_model model,
                                    const lissom_raw_clip* clip) {
  return with_model(context, model, {clip}, [&](ModelObject& self) -> Status {
    LISSOM_TRY(options_of(clip));
    if (text_of(clip->name).empty()) return Error(ErrorCode::bad_argument, "the clip has no name");
    const StandardFloatMode mode;
    Result<RawClip> read = ClipReader(self.skeleton()).read(*clip);
    if (!read) return read.error().in("clip ", Quoted{clip->name});
    std::vector<RawClip> one;
    one.push_back(converted(*std::move(read), Converter::from_host(context->convention)));
    return self.add_clips(std::move(one));
  });
}

lissom_status lissom_model_clip(lissom_context* context, lissom_model model, uint32_t clip,
                                lissom_raw_clip* out) {
  return with_model(context, model, {out}, [&](ModelObject& self) -> Status {
    LISSOM_LET(found, self.clip(clip));
    auto& [raw, tracks, curves] = self.new_view<ClipView>();
    raw = converted(*found, Converter::to_host(context->convention));
    for (const BoneTrack& track : raw.tracks) {
      tracks.push_back(
          {track.bone.c_str(), view_of(track.translation), view_of(track.rotation), view_of(track.scale)});
    }
    for (const CurveTrack& curve : raw.curves) curves.push_back({curve.name.c_str(), view_of(curve.keys)});
    *out = {.name = raw.name.c_str(),
            .duration = raw.duration,
            .loop_start = loop_start_of(raw),
            .tracks = tracks.data(),
            .track_count = tracks.size(),
            .curves = curves.data(),
            .curve_count = curves.size(),
            .root_translation = view_of(raw.root_translation),
            .root_yaw = view_of(raw.root_yaw)};
    return {};
  });
}

lissom_status lissom_model_sample(lissom_context* context, lissom_model model, uint32_t clip, double time,
                                  lissom_pose out) {
  return with(context, model, [&](const ModelObject& self) -> Status {
    if (!std::isfinite(time)) return Error(ErrorCode::bad_argument, "the time is not finite");
    LISSOM_LET(found, self.clip(clip));
    LISSOM_LET(pose, find_pose(context, out, self.skeleton()));
    const StandardFloatMode mode;
    sample(*found, self.skeleton(), time, pose);
    Converter::to_host(context->convention).pose(pose, pose);
    return {};
  });
}

lissom_status lissom_model_compress(lissom_context* context, lissom_model model, uint32_t clip,
                                    const lissom_file_options* options, lissom_clip* out) {
  return with(context, model, {out}, [&](const ModelObject& self) -> Status {
    LISSOM_LET(found, self.clip(clip));
    // A callback might destroy the handle.
    const ModelObject held = self;  // NOLINT(performance-unnecessary-copy-initialization)
    return add_loaded(context, found->name.c_str(), options, out, [&](GraphFileOptions how) -> Result<Clip> {
      how.compress.progress = how.import.progress;
      LISSOM_LET(skeleton, held.skeleton().in(context->convention));
      return compress(*found, skeleton, how.compress);
    });
  });
}

lissom_status lissom_model_find_loop(lissom_context* context, lissom_model model, uint32_t clip,
                                     float shortest, float longest, lissom_clip_loop* out) {
  return with_model(context, model, {out}, [&](const ModelObject& self) -> Status {
    LISSOM_LET(found, self.clip(clip));
    const StandardFloatMode mode;
    LoopOptions options;
    if (shortest != 0) options.shortest = shortest;
    if (longest != 0) options.longest = longest;
    LISSOM_LET(bone, choose_moving_bone(self, nullptr));
    LISSOM_LET(loop, find_loop(*found, self.model().bones, bone, options));
    *out = {loop.from, loop.to, Converter::to_host(context->convention).distance(loop.gap)};
    return {};
  });
}

lissom_status lissom_model_edit_clip(lissom_context* context, lissom_model model, uint32_t clip,
                                     const lissom_clip_edit* edit) {
  return with_model(context, model, {edit}, [&](ModelObject& self) -> Status {
    LISSOM_TRY(options_of(edit));
    LISSOM_LET(found, self.clip(clip));
    const StandardFloatMode mode;
    LISSOM_LET(changed, apply_edit(self, *found, *edit));
    self.edit().clips[clip] = std::move(changed);
    return {};
  });
}
