#include "authoring/compile/make_clips.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <thread>

#include "authoring/edit/posing.hpp"
#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "base/try.hpp"
#include "lissom/clip_edit.hpp"

namespace lissom {
namespace {

void for_all_keys(const RawClip& clip, const auto& visit) {
  for (const BoneTrack& track : clip.tracks) {
    for (const Keys* keys : {&track.translation, &track.rotation, &track.scale}) visit(track.bone, *keys);
  }
  for (const CurveTrack& curve : clip.curves) visit(curve.name, curve.keys);
  for (const Keys* keys : {&clip.root_translation, &clip.root_yaw}) visit("", *keys);
}

std::uint64_t key_count(const RawClip& clip) {
  std::uint64_t count = 1;
  for_all_keys(clip, [&](std::string_view, const Keys& keys) { count += keys.times.size(); });
  return count;
}

template <class... Numbers>
std::uint64_t hash_numbers(std::uint64_t seed, Numbers... numbers) {
  const double all[] = {static_cast<double>(numbers)...};
  return hash_items(std::span(all), seed);
}

/// Covers all that the compressed clip depends on.
std::uint64_t cache_key(const Recipe& recipe, const ClipTarget& target) {
  std::uint64_t hash = hash_text(recipe.name, target.skeleton.fingerprint());
  hash = hash_numbers(hash, recipe.raw->duration, recipe.raw->loop_start, recipe.compress.tolerance,
                      recipe.compress.compression);
  for_all_keys(*recipe.raw, [&](std::string_view name, const Keys& keys) {
    hash = hash_items(std::span(keys.times), hash_numbers(hash_text(name, hash), keys.interpolation));
    hash = hash_items(std::span(keys.values), hash);
  });
  if (recipe.is_warped) hash = hash_numbers(hash, motion_bone_of(recipe, target).value);
  if (const ClipSettings* edits = recipe.edits) {
    hash = hash_numbers(hash, edits->range[0], edits->range[1], edits->close_loop, edits->close_loop_seconds);
    if (edits->finds_loop) hash = hash_numbers(hash, edits->loop_seconds[0], edits->loop_seconds[1]);
    const Vec3 forward = target.skeleton.forward();
    hash = hash_numbers(hash, edits->center, motion_bone_of(recipe, target).value, forward.x, forward.z,
                        edits->loop_start);
    for (const MotionSettings& motion : {edits->root_motion, edits->in_place})
      hash = hash_numbers(hash, motion.on, motion.turn, motion.vertical);
  }
  return hash;
}

/// A warp bends root motion, so travel or a turn that stayed in the pose would carry the body past its
/// target.
MotionSettings motion_to_warp(const RawClip& clip, Bones bones, BoneIndex motion_bone) {
  // In metres and radians. Less is a shift of weight.
  constexpr float least_travel = 0.2F, least_turn = math::radians(25.0F);
  if (!motion_bone || !clip.root_translation.empty() || !clip.root_yaw.empty()) return {};
  const BoundClip bound(clip, bones, index_names(bones));
  const Transform first = to_transform(bound.model(motion_bone, 0)),
                  last = to_transform(bound.model(motion_bone, clip.duration));
  const Vec3 start = first.translation, travel = last.translation - start;
  const bool turns = std::fabs(to_rotation_vector(last.rotation * conjugate(first.rotation)).y) > least_turn;
  // Hips that stay between the floor and their height at rest have only crouched or stood up.
  const float rest_height = std::max(column(rest_matrices(bones)[motion_bone.value], 3).y, 0.0F);
  const bool climbs = start.y + travel.y > rest_height + least_travel || start.y + travel.y < -least_travel ||
                      start.y > rest_height + least_travel;
  const bool vertical = climbs && std::fabs(travel.y) > least_travel;
  return {.on = vertical || turns || length(travel * Vec3{1, 0, 1}) > least_travel, .vertical = vertical};
}

Result<RawClip> edited(RawClip clip, const Recipe& recipe, const ClipTarget& target) {
  ClipSettings edits = recipe.edits != nullptr ? *recipe.edits : ClipSettings();
  const BoneIndex motion_bone = motion_bone_of(recipe, target);
  const Bones bones = target.bones;
  if (edits.range[1] >= 0) {
    LISSOM_LET(part, cut(clip, edits.range[0], edits.range[1]));
    clip = std::move(part);
  }
  if (edits.finds_loop) {
    const Result<ClipLoop> loop =
        find_loop(clip, bones, motion_bone, {edits.loop_seconds[0], edits.loop_seconds[1]});
    if (!loop && loop.error().code() != ErrorCode::over_limit) {
      return Error(loop.error())
          .add(R"(; remove "find_loop" if the clip does not repeat, or else give it other lengths of loop)",
               edits.range[1] >= 0 ? R"( or a longer "range")" : "");
    }
    LISSOM_TRY(loop);
    LISSOM_LET(lap, cut(clip, loop->from, loop->to));
    clip = std::move(lap);
  }
  if (edits.loop_start >= 0) clip.loop_start = edits.loop_start;
  if (edits.center && motion_bone) {
    LISSOM_LET(centered,
               center(std::move(clip), bones, motion_bone, {edits.close_loop, target.skeleton.forward()}));
    clip = std::move(centered);
  }
  if (recipe.is_warped) edits.root_motion = motion_to_warp(clip, bones, motion_bone);
  const MotionSettings& motion = edits.root_motion.on ? edits.root_motion : edits.in_place;
  if (motion.on && motion_bone) {
    const auto take_out = edits.root_motion.on ? extract_root_motion : make_in_place;
    LISSOM_LET(still, take_out(std::move(clip), bones, motion_bone,
                               {motion.turn, motion.vertical, edits.close_loop}));
    clip = std::move(still);
  }
  return edits.close_loop ? close_loop(std::move(clip), edits.close_loop_seconds) : std::move(clip);
}

Result<Clip> make_clip(const Recipe& recipe, const ClipTarget& target) {
  if (recipe.edits == nullptr && !recipe.is_warped && recipe.name == recipe.raw->name)
    return compress(*recipe.raw, target.skeleton, recipe.compress);
  const StandardFloatMode mode;
  RawClip copy = *recipe.raw;
  copy.name = recipe.name;
  LISSOM_LET(raw, edited(std::move(copy), recipe, target));
  return compress(raw, target.skeleton, recipe.compress);
}

/// The clips that no cache has.
class Batch {
 public:
  Batch(Loading& loading, const ClipTarget& target) : loading_(loading), target_(target) {}

  void add(Recipe& recipe) {
    const std::uint64_t key = cache_key(recipe, target_);
    recipe.clip = loading_.find_clip(key);
    if (recipe.clip) return loading_.keep_clip(key, recipe.clip);
    const auto [entry, fresh] = job_of_key_.try_emplace(key, jobs_.size());
    if (fresh) total_keys_ += jobs_.emplace_back(Job{key, key_count(*recipe.raw)}).keys;
    jobs_[entry->second].recipes.push_back(&recipe);
  }

  void run() {
    const ParallelFor& threads = loading_.options.parallel_for;
    const auto run_job = [](void* batch, std::size_t index) { static_cast<Batch*>(batch)->run_job(index); };
    if (threads.run != nullptr && jobs_.size() > 1) {
      threads.run(threads.user, jobs_.size(), run_job, this);
    } else {
      for (std::size_t i = 0; i < jobs_.size(); ++i) run_job(this, i);
    }
    for (const Job& job : jobs_) {
      const Result<Clip>& clip = *job.result;
      if (clip) loading_.keep_clip(job.key, *clip);
      if (!clip) loading_.error(job.recipes[0]->place, clip.error());
      for (Recipe* recipe : job.recipes) recipe->clip = clip ? *clip : Clip();
    }
  }

 private:
  struct Job {
    std::uint64_t key = 0, keys = 0;
    std::vector<Recipe*> recipes;
    std::optional<Result<Clip>> result;
  };

  void run_job(std::size_t index) {
    Job& job = jobs_[index];
    const Recipe& recipe = *job.recipes[0];
    job.result = guarded(recipe.name, [&]() -> Result<Clip> {
      Result<Clip> clip = make_clip(recipe, target_);
      const std::uint64_t done = done_keys_ += job.keys;
      if (std::this_thread::get_id() == caller_)
        loading_.show_progress(static_cast<double>(done) / static_cast<double>(total_keys_));
      return clip;
    });
  }

  Loading& loading_;
  const ClipTarget& target_;
  std::vector<Job> jobs_;
  std::unordered_map<std::uint64_t, std::size_t> job_of_key_;
  std::uint64_t total_keys_ = 0;
  std::atomic<std::uint64_t> done_keys_ = 0;
  std::thread::id caller_ = std::this_thread::get_id();
};

}  // namespace

BoneIndex motion_bone_of(const Recipe& recipe, const ClipTarget& target) {
  const bool below = recipe.travels_by && descends_from(target.bones, recipe.travels_by, target.motion_bone);
  return below ? recipe.travels_by : target.motion_bone;
}

Status make_clips(Loading& loading, SourceFiles& files, const ClipTarget& target) {
  std::vector<Recipe*> wanted;
  std::uint64_t keys = 0;
  for (SourceFile& file : files) {
    for (Recipe& recipe : file.recipes) {
      if (!recipe.kept || recipe.raw == nullptr) continue;
      if (keys += key_count(*recipe.raw); keys > max_graph_keys)
        return recipe.place.locate(
            Error(ErrorCode::over_limit, "a graph's clips are limited to ", max_graph_keys, " keys"));
      wanted.push_back(&recipe);
    }
  }
  Batch batch(loading, target);
  for (Recipe* recipe : wanted) {
    if (recipe->edits != nullptr && recipe->edits->root_motion.on && !target.motion_bone) {
      loading.warn(recipe->place["root_motion"], Error(ErrorCode::bad_input, "clip ", Quoted{recipe->name},
                                                       " has no root motion: no bone travels in any clip"));
    }
    batch.add(*recipe);
  }
  batch.run();
  return {};
}

}  // namespace lissom
