#include "graph/matching/settings.hpp"

#include <algorithm>

#include "base/names.hpp"

namespace lissom::matching {
namespace {

constexpr float usual_times[] = {1.0F / 3, 2.0F / 3, 1};
constexpr Range weight_range{0, 100}, cost_range{-1000, 1000};

void describe_control(Fields& fields, Settings& settings) {
  fields.expression({"velocity", "The wanted velocity, in world space and metres a second."},
                    settings.velocity, Quantity::length);
  fields.expression({"facing", "The wanted facing, a direction in world space. Zeros follow the travel."},
                    settings.facing, Quantity::direction);
  fields.number({"halflife", "Seconds in which the predicted velocity makes half of a change."},
                settings.halflife, {0.01F, 10});
  fields.number({"turn_halflife", "Seconds in which the predicted facing makes half of a turn."},
                settings.turn_halflife, {0.01F, 10});
  fields.object(
      {"trajectory", "The game's own prediction, in place of `velocity`: an item for each of `times`."}, [&] {
        fields.parameter(
            required("positions", "Vectors from the character, along the world's axes, in metres."),
            settings.path);
        fields.parameter({"facings", "Directions in world space; by default they are predicted."},
                         settings.facings);
      });
  fields.choice(
      {"lead",
       "With `animation` it makes root motion. With `capsule` it follows the transform that the game sets."},
      settings.lead, {"animation", "capsule"});
  fields.number({"max_offset", "Metres in model space that the body may stray from a capsule that leads."},
                settings.max_offset, {0, 100});
  fields.number({"max_turn", "Degrees that the body may face away from a capsule that leads."},
                settings.max_turn, {0, 180});
  fields.number({"steering",
                 "The most that is added to a clip's velocity, as a share of its speed. 0 keeps its own path "
                 "and turns."},
                settings.steering, {0, 10});
  fields.number(
      {"turn_in_place", "Degrees a second at which a standing character may be turned to its `facing`."},
      settings.turn_in_place, {0, 3600});
  fields.numbers({"rates", "The slowest and the fastest that a clip is played to match the wanted speed."},
                 settings.rates, {0.1F, 4});
}

void describe_range(Fields& fields, ClipRange& range) {
  fields.text(required("clips", "A clip's name, or a pattern."), range.pattern);
  fields.number({"from", "Seconds into each clip."}, range.from, not_negative);
  if (float to = 0; fields.number({"to", "Seconds into each clip; by default its end."}, to, not_negative))
    range.to = to;
  if (range.to < range.from)
    fields.error("to", Error(ErrorCode::bad_input, "the range ends before it starts"));
  fields.text({"tag", "One of `tags`, which these frames have."}, range.tag);
  fields.number({"bias", "Is added to their cost; below 0 favours them."}, range.bias, cost_range);
  fields.flag({"exclude", "Never plays them."}, range.exclude);
  fields.flag({"mirror", "False never plays them mirrored."}, range.mirror);
}

void describe_features(Fields& fields, Settings& settings) {
  fields.list({"times", "Seconds ahead at which the trajectory is matched; by default 1/3, 2/3 and 1."},
              settings.given_times, [&](float& time) { fields.number(this_item, time, {0.05F, 5}); });
  fields.object({"weights", "How much each feature counts; 0 leaves it out."}, [&] {
    Weights& weights = settings.weights;
    fields.number({"trajectory", "The places ahead."}, weights.trajectory, weight_range);
    fields.number({"facing", "The facings ahead."}, weights.facing, weight_range);
    fields.number({"foot_position", "Where the feet are."}, weights.foot_position, weight_range);
    fields.number({"foot_velocity", "How they move."}, weights.foot_velocity, weight_range);
    fields.number({"hips_velocity", "How the hips move."}, weights.hips_velocity, weight_range);
  });
  fields.list({"bones", "More bones to match."}, settings.bones, [&](BoneWeights& bone) {
    fields.bone(required("bone", "Its name."), bone.bone);
    fields.number({"position", "The weight of its place; at 1 it counts as a foot's."}, bone.position,
                  weight_range);
    fields.number({"velocity", "The weight of its velocity; at 1 it counts as a foot's."}, bone.velocity,
                  weight_range);
  });
  fields.bone({"hips", "The bone whose path is the character's, where the guess is wrong."}, settings.hips);
  fields.object({"feet", "The ankles, where the guess is wrong."}, [&] {
    fields.bone(required("left", "A bone."), settings.feet[0]);
    fields.bone(required("right", "A bone."), settings.feet[1]);
  });
}

bool refuse(NodeBuilder& builder, std::string_view key, const Error& cause) {
  builder.error(key, cause);
  return false;
}

bool find_clips(Settings& settings, NodeBuilder& builder) {
  Arena scratch(builder.allocator());
  NameTable names;
  ArenaList<ClipRef> clips;
  for (const std::string_view pattern : settings.patterns) {
    const Result<std::span<const ClipRef>> found = builder.find_clips(pattern);
    if (!found) return refuse(builder, "clips", found.error());
    for (const ClipRef clip : *found) {
      if (names.add(scratch, clip_of(clip).name()) == clips.size()) clips.push(scratch, clip);
    }
  }
  if (scratch.failed()) return refuse(builder, "clips", out_of_memory());
  if (clips.size() == 0)
    return refuse(builder, "clips", Error(ErrorCode::bad_input, "it needs at least one clip"));
  const auto kept = builder.array<ClipRef>(clips.size());
  std::copy_n(clips.items().begin(), kept.size(), kept.begin());
  settings.clips = kept;
  return !kept.empty();
}

bool resolve_range(const Settings& settings, ClipRange& range, NodeBuilder& builder) {
  const Result<std::span<const ClipRef>> found = builder.find_clips(range.pattern);
  if (!found) return refuse(builder, "ranges", found.error());
  range.clips = *found;
  const auto applies = [&](ClipRef clip) {
    return range.from <= clip_of(clip).duration() &&
           std::count(settings.clips.begin(), settings.clips.end(), clip) > 0;
  };
  if (std::none_of(found->begin(), found->end(), applies)) {
    builder.warn("ranges", Error(ErrorCode::bad_input, "the range of ", Quoted{range.pattern},
                                 R"( has no frame of the node's "clips")"));
  }
  Suggestion nearest(range.tag);
  for (std::size_t i = 0; i < settings.tags.size(); ++i) {
    nearest.consider(settings.tags[i].name);
    if (settings.tags[i].name == range.tag) range.tags = 1U << i;
  }
  return range.tag.empty() || range.tags != 0 || refuse(builder, "ranges", nearest.not_found("tag"));
}

}  // namespace

void Settings::describe(Fields& fields) {
  fields.list(required("clips", "The takes: names, or patterns with `*` and `?`."), patterns,
              [&](std::string_view& pattern) { fields.text(this_item, pattern); });
  describe_control(fields, *this);
  fields.number({"interval", "Seconds between searches while the input stays the same."}, interval,
                {0.01F, 10});
  fields.number({"duration", "Seconds of the inertial blend after a jump to another frame."}, duration,
                {0, 10});
  fields.number({"jump_cost", "How much better another frame must be than the one that plays."}, jump_cost,
                {0, 1000});
  fields.flag({"mirror", "Also plays each take with left and right swapped."}, mirror);
  fields.map({"tags", "Names with conditions. Only frames with exactly the tags that are true are played."},
             tags, [&](std::string_view name, Tag& tag) {
               tag.name = name;
               fields.expression(this_item, tag.when);
             });
  fields.list({"ranges", "Tags, biases and exclusions for clips, or parts of them."}, ranges,
              [&](ClipRange& range) { describe_range(fields, range); });
  describe_features(fields, *this);
  fields.text({"sync", "A sync group that it leads, by its footfalls."}, sync);
}

bool Settings::resolve(NodeBuilder& builder) {
  times = given_times.empty() ? std::span<const float>(usual_times) : given_times;
  const auto is_within = [&](std::string_view key, std::size_t count, std::size_t most) {
    return count <= most ||
           refuse(builder, key, Error(ErrorCode::over_limit, count, " ", key, "; the limit is ", most));
  };
  if (!is_within("times", times.size(), max_times) || !is_within("bones", bones.size(), max_extra_bones) ||
      !is_within("tags", tags.size(), max_tags))
    return false;
  if (!std::is_sorted(times.begin(), times.end()))
    return refuse(builder, "times", Error(ErrorCode::bad_input, "the times must be in rising order"));
  if (rates[0] > rates[1])
    return refuse(builder, "rates", Error(ErrorCode::bad_input, "the slowest rate is above the fastest"));
  for (const std::size_t size : {path.size, facings.size}) {
    if (size != 0 && size != times.size()) {
      return refuse(builder, "trajectory",
                    Error(ErrorCode::bad_input, "an array of the trajectory has ", size, " vectors, for ",
                          times.size(), " times"));
    }
  }
  if (path.size == 0 && velocity.is_constant() && Vec3{velocity.x.constant, 0, velocity.z.constant} == Vec3{})
    builder.warn("",
                 Error(ErrorCode::bad_input, R"(it has no "velocity" or "trajectory", so it only stands)"));
  return find_clips(*this, builder) && std::all_of(ranges.begin(), ranges.end(), [&](ClipRange& range) {
           return resolve_range(*this, range, builder);
         });
}

}  // namespace lissom::matching
