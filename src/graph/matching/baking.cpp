#include "graph/matching/baking.hpp"

#include <algorithm>

#include "base/sort.hpp"
#include "graph/clips/root_motion.hpp"
#include "graph/controls/symmetry.hpp"
#include "graph/matching/take.hpp"
#include "graph/matching/tuning.hpp"

namespace lissom::matching {
namespace {

constexpr std::size_t shortest_stretch = 6;

template <class T>
T* writable(const T* items) {
  return const_cast<T*>(items);
}

/// What the node's `ranges` say of a frame.
struct FrameRules {
  std::uint32_t tags = 0;
  float bias = 0;
  bool is_played = true;
};

class Baker {
 public:
  Baker(const Settings& settings, Database& database, NodeBuilder& builder)
      : settings_(settings),
        database_(database),
        body_(database.body),
        builder_(builder),
        skeleton_(builder.skeleton()),
        arena_(builder.allocator()),
        sampler_(skeleton_, arena_) {}

  Status run() {
    std::size_t total = 0;
    for (const ClipRef clip : settings_.clips) {
      if (total += Take::frame_count(clip) * sides(); total > max_frames) {
        return Error(ErrorCode::over_limit, "the clips are limited to ", max_frames / sides() / 30,
                     " seconds in all");
      }
    }
    uses_ = arena_.array<std::uint32_t>(skeleton_.bone_count());
    takes_ = arena_.array<Take>(settings_.clips.size());
    for (std::size_t i = 0; i < takes_.size() && !arena_.failed(); ++i)
      takes_[i] = Take::analyse(settings_.clips[i], body_, sampler_, uses_, arena_);
    for (std::uint32_t i = 0; i < takes_.size() && !arena_.failed(); ++i) add_stretches(i);
    if (arena_.failed()) return out_of_memory();
    if (counts_.frames == 0)
      return Error(ErrorCode::bad_input,
                   "no frames are left to play; it needs 0.2 s on end that are not excluded");

    counts_.stretches = static_cast<std::uint32_t>(stretches_.size());
    counts_.features = static_cast<std::uint32_t>(database_.features.size());
    counts_.bones = static_cast<std::uint32_t>(skeleton_.bone_count());
    values_ = arena_.array<float>(std::size_t{counts_.frames} * counts_.features);
    numbers_ = arena_.array<float>(counts_.frames);
    const std::span<std::byte> block = builder_.bake(baked_version, database_.lay_out(counts_, nullptr));
    if (block.empty() || arena_.failed()) return out_of_memory();
    database_.lay_out(counts_, block.data());
    std::copy(uses_.begin(), uses_.end(), writable(database_.uses.data()));
    std::copy_n(stretches_.items().begin(), stretches_.size(), writable(database_.stretches.data()));
    if (!place_frames()) return Error(ErrorCode::bad_input, "a clip moves the body out of all bounds");
    if (!database_.poser.prepare(body_, uses_, builder_) || !prepare_mirror()) return out_of_memory();
    for (const Stretch& stretch : database_.stretches) describe(stretch);
    find_speeds();
    build_trees();
    return arena_.failed() ? out_of_memory() : Status();
  }

 private:
  std::size_t sides() const { return settings_.mirror ? 2 : 1; }
  Frame& frame(std::size_t number) const { return *writable(&database_.frames[number]); }
  /// The frames at a stretch's end are played, but no jump lands on them.
  static std::uint32_t landings_in(const Stretch& stretch) {
    return stretch.count -
           math::min(static_cast<std::uint32_t>(tuning::end_margin * frames_a_second), stretch.count / 2);
  }

  FrameRules rules_of(std::uint32_t clip, std::size_t index, bool mirrored) const {
    const float time = static_cast<float>(index) / frames_a_second;
    FrameRules rules{.is_played = !takes_[clip].frames[index].is_glitch};
    for (const ClipRange& range : settings_.ranges) {
      if (time < range.from - 1e-4F || time > range.to + 1e-4F ||
          std::find(range.clips.begin(), range.clips.end(), settings_.clips[clip]) == range.clips.end())
        continue;
      rules = {rules.tags | range.tags, rules.bias + range.bias,
               rules.is_played && !range.exclude && (range.mirror || !mirrored)};
    }
    return rules;
  }

  void add_stretches(std::uint32_t clip) {
    const std::span<const TakeFrame> frames = takes_[clip].frames;
    for (std::size_t i = 0; i < frames.size(); ++i)
      counts_.glitches += frames[i].is_glitch && (i == 0 || !frames[i - 1].is_glitch) ? 1 : 0;
    const std::size_t earlier = stretches_.size();
    for (std::uint32_t side = 0; side < sides(); ++side) {
      for (std::uint32_t start = 0, end = 1; start < frames.size(); start = end++) {
        const FrameRules rules = rules_of(clip, start, side != 0);
        if (!rules.is_played) continue;
        for (; end < frames.size(); ++end) {
          const FrameRules next = rules_of(clip, end, side != 0);
          if (!next.is_played || next.tags != rules.tags) break;
        }
        if (end - start < shortest_stretch) continue;
        const auto number = static_cast<std::uint32_t>(stretches_.size());
        Stretch stretch{clip, start, counts_.frames, end - start, rules.tags, side, number};
        for (Stretch& other : stretches_.items().subspan(earlier)) {
          if (other.start == start) std::swap(other.twin, stretch.twin);
        }
        stretches_.push(arena_, stretch);
        counts_.frames += stretch.count;
        counts_.searched[stretch.tags] += landings_in(stretch);
      }
    }
  }

  /// Of the first `count` numbers, which it sorts.
  float percentile(std::size_t count, float share) const {
    heap_sort(numbers_.data(), numbers_.data() + count, std::less<>());
    return count == 0 ? 0 : numbers_[static_cast<std::size_t>(share * static_cast<float>(count - 1))];
  }

  /// The height to which each take's planted feet are brought: the usual one, unless that is no floor at 0.
  float find_sole() const {
    if (!body_.feet[0]) return 0;
    for (const Stretch& stretch : database_.stretches) {
      for (std::uint32_t i = 0; i < stretch.count; ++i)
        numbers_[stretch.first + i] = takes_[stretch.clip].frames[stretch.start + i].root.translation.y;
    }
    const float usual = percentile(counts_.frames, 0.5F), thinnest = 0.015F * body_.leg;
    const float at_rest = column(rest_matrix(skeleton_, body_.toes[0] ? body_.toes[0] : body_.feet[0]), 3).y;
    const float thickest = 0.2F * body_.leg;
    return math::max(usual < thickest ? usual : at_rest < thickest ? at_rest : 0, thinnest);
  }

  bool place_frames() const {
    for (const Take& take : takes_) {
      for (const TakeFrame& one : take.frames) {
        if (!(length(one.root.translation) + std::fabs(one.root.yaw) < largest_value / 4)) return false;
      }
    }
    const float sole = find_sole();
    for (std::uint32_t number = 0; const Stretch& stretch : database_.stretches) {
      const Take& take = takes_[stretch.clip];
      for (std::uint32_t i = 0; i < stretch.count; ++i) {
        RootMotion root = take.frames[stretch.start + i].root;
        root.translation.y -= sole;
        const RootMotion own =
            clip_of(take.clip).sample_root(static_cast<float>(stretch.time_of(stretch.first + i)));
        frame(stretch.first + i) = {root, remainder_of(root, own), 0, number};
      }
      ++number;
    }
    return true;
  }

  void sample_at_origin(const Stretch& stretch, std::uint32_t number) const {
    sampler_.sample(settings_.clips[stretch.clip], stretch.start + (number - stretch.first));
    database_.poser.place(skeleton_, sampler_.pose, frame(number).stage);
  }

  /// Writes the takes' mean pose to Database::even.
  void find_mean_pose() const {
    constexpr std::uint32_t stride = 7;
    const std::span<Transform> mean(writable(database_.even.data()), database_.even.size());
    float count = 0;
    for (const Stretch& stretch : database_.stretches) {
      for (std::uint32_t number = stretch.first; stretch.mirrored == 0 && number < stretch.end();
           number += stride) {
        sample_at_origin(stretch, number);
        const float share = 1 / ++count;
        for (std::size_t i = 0; i < mean.size(); ++i) {
          const Transform now = sampler_.pose.get(CompactIndex(i));
          mean[i] = {lerp(mean[i].translation, now.translation, share),
                     nlerp(mean[i].rotation, now.rotation, share),
                     rest_pose(skeleton_).scale(CompactIndex(i))};
        }
      }
    }
  }

  /// Whether the pose in the sampler has its sides alike, as a T-pose has and the rest pose of many captures
  /// has not.
  bool is_symmetrical() const {
    sampler_.update_model();
    const Vec3 hips = sampler_.at(body_.hips);
    float height = 0;
    for (CompactIndex bone(0); sampler_.pose.has(bone); ++bone.value) {
      if (!is_above(skeleton_, body_.hips, bone) || uses_[bone.value] == 0) continue;
      const Vec3 own = sampler_.at(bone) - hips, twin = sampler_.at(body_.twins[bone.value]) - hips;
      if (length(own - twin * reflection(body_.side_axis)) > 0.05F * body_.leg) return false;
      height = math::max(height, std::fabs(own.y));
    }
    return height > 0.5F * body_.leg;
  }

  bool prepare_mirror() {
    if (!settings_.mirror) return true;
    find_mean_pose();
    const std::span<Transform> even(writable(database_.even.data()), database_.even.size());
    const PoseView pose = sampler_.pose;
    find_even_pose(skeleton_, body_.side_axis, body_.twins, pose, sampler_.model);
    if (!is_symmetrical()) {
      for (std::size_t i = 0; i < even.size(); ++i) pose.set(CompactIndex(i), even[i]);
    }
    sampler_.update_model();
    const Vec3 hips = sampler_.at(body_.hips);
    database_.poser.place(skeleton_, pose, {(hips - hips * reflection(body_.side_axis)) * 0.5F});
    for (std::size_t i = 0; i < even.size(); ++i) even[i] = pose.get(CompactIndex(i));
    return database_.poser.prepare_mirror(body_, uses_, pose, builder_);
  }

  /// Works out the features and the pace of each frame.
  void describe(const Stretch& stretch) const {
    const Features& features = database_.features;
    const auto [first, end] = takes_[stretch.clip].run_around(stretch.start);
    const std::span<const TakeFrame> run = takes_[stretch.clip].frames.subspan(first, end - first);
    const auto ahead = [&, skipped = stretch.start - first](std::uint32_t number, float seconds) {
      const RootMotion motion = root_after(run, skipped + (number - stretch.first), seconds);
      return stretch.mirrored != 0 ? reflected(motion, body_.side_axis) : motion;
    };
    const auto places_at = [&](std::uint32_t number) {
      BoneMotion motion;
      sample_at_origin(stretch, number);
      if (stretch.mirrored != 0) database_.poser.mirror(skeleton_, sampler_.pose);
      sampler_.update_model();
      for (std::size_t i = 0; i < features.bones().size(); ++i)
        motion.places[i] = sampler_.at(features.bones()[i].bone);
      return motion;
    };
    BoneMotion now = places_at(stretch.first);
    for (std::uint32_t number = stretch.first; number < stretch.end(); ++number) {
      Trajectory trajectory;
      for (std::size_t i = 0; i < settings_.times.size(); ++i) {
        const RootMotion motion = ahead(number, settings_.times[i]);
        trajectory.places[i] = motion.translation;
        trajectory.yaws[i] = motion.yaw;
      }
      frame(number).pace = length(ahead(number, pace_seconds).translation) / pace_seconds;
      // The last frame keeps the velocities of the one before it.
      BoneMotion next = now;
      if (number + 1 < stretch.end()) {
        next = places_at(number + 1);
        const RootMotion step = ahead(number, 1 / frames_a_second);
        const Yaw turn(step.yaw);
        for (std::size_t i = 0; i < features.bones().size(); ++i)
          next.velocities[i] = now.velocities[i] =
              (turn.turn(next.places[i]) + step.translation - now.places[i]) * frames_a_second;
      }
      float* values = &values_[number * features.size()];
      features.write(trajectory, values);
      features.write(now, values);
      now = next;
    }
  }

  void find_speeds() {
    constexpr float travelling = 0.4F;
    std::size_t count = 0;
    for (const Frame& one : database_.frames) {
      if (one.pace > travelling * body_.leg) numbers_[count++] = one.pace;
    }
    counts_.slowest = percentile(count, 0.1F);
    counts_.fastest = count == 0 ? 0 : numbers_[count - 1];
  }

  /// The radians by which the root turns in the second after a frame.
  float turn_after(const Stretch& stretch, std::uint32_t number) const {
    const std::uint32_t later =
        math::min(number + static_cast<std::uint32_t>(frames_a_second), stretch.end() - 1);
    return std::fabs(wrapped(frame(later).root.yaw - frame(number).root.yaw));
  }

  /// For how many frames it stands from this one on and begins no turn, up to `rest_warning`.
  std::uint32_t calm_from(const Stretch& stretch, std::uint32_t number) const {
    const auto enough = static_cast<std::uint32_t>(tuning::rest_warning * frames_a_second);
    const float most_turn = turn_after(stretch, number) + tuning::rest_turn;
    std::uint32_t calm = 0;
    while (calm < enough && number + calm < stretch.end() &&
           frame(number + calm).pace < tuning::standing_speed * body_.leg &&
           turn_after(stretch, number + calm) < most_turn)
      ++calm;
    return calm;
  }

  /// The bias of a frame that stands, but not for as long as the calmest with its tags. Without it a
  /// character at rest would loop the second before some start, and creep.
  float restlessness(const Stretch& stretch, std::uint32_t number, std::uint32_t calmest) const {
    return tuning::rest_cost / (tuning::rest_warning * frames_a_second) *
           stillness_at(frame(number).pace, body_) *
           static_cast<float>(calmest - math::min(calmest, calm_from(stretch, number)));
  }

  void build_trees() {
    // A query may go beyond the data, so the integers leave room for it.
    float largest = 8;
    for (const float value : values_) largest = math::max(largest, std::fabs(value));
    counts_.scale = Database::most_for(counts_.features) / math::min(1.5F * largest, largest_value);
    *writable(database_.header) = counts_;
    const FeatureTable& table = database_.table;
    database_.quantize(values_.data(), 0, values_.size(), writable(table.values));

    std::uint32_t calmest[tag_sets] = {};
    for (const Stretch& stretch : database_.stretches) {
      for (std::uint32_t number = stretch.first; number < stretch.end(); ++number) {
        // The end of a turn sets no standard, or it would be preferred to the stillness that follows it.
        if (turn_after(stretch, number) < tuning::rest_turn / 10)
          calmest[stretch.tags] = math::max(calmest[stretch.tags], calm_from(stretch, number));
      }
    }
    // Only differences between biases count, and the search wants none below 0.
    float least = 0;
    for (const Stretch& stretch : database_.stretches) {
      for (std::uint32_t i = 0; i < stretch.count; ++i) {
        numbers_[stretch.first + i] = rules_of(stretch.clip, stretch.start + i, false).bias;
        least = math::min(least, numbers_[stretch.first + i]);
        const float left = static_cast<float>(stretch.count - 1 - i) / frames_a_second;
        numbers_[stretch.first + i] += tuning::end_cost * math::saturate(1 - left / tuning::end_warning);
        numbers_[stretch.first + i] += restlessness(stretch, stretch.first + i, calmest[stretch.tags]);
      }
    }
    for (std::size_t i = 0; i < counts_.frames; ++i)
      writable(table.biases)[i] = database_.integer_of(numbers_[i] - least);

    const auto members = arena_.array<std::uint32_t>(counts_.frames);
    for (std::size_t tags = 0; !members.empty() && tags < database_.trees.size(); ++tags) {
      std::size_t count = 0;
      for (const Stretch& stretch : database_.stretches) {
        for (std::uint32_t i = 0; stretch.tags == tags && i < landings_in(stretch); ++i)
          members[count++] = stretch.first + i;
      }
      database_.trees[tags].build(table, members.first(count));
    }
  }

  const Settings& settings_;
  Database& database_;
  const Body& body_;
  NodeBuilder& builder_;
  const Skeleton& skeleton_;
  Arena arena_;
  TakeSampler sampler_;
  DatabaseHeader counts_;
  std::span<std::uint32_t> uses_;
  std::span<Take> takes_;
  ArenaList<Stretch> stretches_;
  std::span<float> values_;   ///< The features, before they are integers.
  std::span<float> numbers_;  ///< Working room for one number a frame.
};

}  // namespace

bool bake(const Settings& settings, Database& database, NodeBuilder& builder) {
  const Status baked = Baker(settings, database, builder).run();
  if (!baked) builder.error("clips", baked.error());
  return baked.ok();
}

}  // namespace lissom::matching
