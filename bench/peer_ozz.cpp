// ozz-animation as its own importer and samples use it: optimised clips, a sampling context for each clip
// that a character plays, and one set of local poses that all characters share.
#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>

#include <map>

#include "peer.hpp"

namespace lissom::bench {
namespace {

namespace oa = ozz::animation;
namespace om = ozz::math;
using LocalPose = std::vector<om::SoaTransform>;
/// A vector type loses its alignment as a template argument.
struct Lanes {
  om::SimdFloat4 value;
};

om::Float3 convert(Vec3 v) { return {v.x, v.y, v.z}; }
om::Quaternion convert(Quat q) { return {q.x, q.y, q.z, q.w}; }

void expect(bool succeeded) {
  if (!succeeded) throw std::runtime_error("ozz refused a job");
}

/// ozz interpolates linearly between keys, so a step needs one more just before it.
template <class Track, class Value>
void add_keys(Track& track, const Keys& keys, Value rest, Value (*value_at)(const Keys&, double) noexcept) {
  const auto add = [&](float time) {
    if (track.empty() || time > track.back().time) track.push_back({time, convert(value_at(keys, time))});
  };
  for (const float time : keys.times) {
    if (keys.interpolation == Interpolation::step && !track.empty()) add(time - 1e-5F);
    add(time);
  }
  if (track.empty()) track.push_back({0, convert(rest)});
}

struct Assets {
  explicit Assets(const Rig& rig) {
    oa::offline::RawSkeleton raw;
    add_children(rig, BoneIndex(), raw.roots);
    skeleton = oa::offline::SkeletonBuilder()(raw);
    expect(skeleton != nullptr);
    for (const RawClip& clip : rig.model.clips) clips.push_back(build(rig, clip));

    std::vector<float> covered(4 * groups());
    for (std::size_t joint = 0; joint < bones.size(); ++joint) {
      const int parent = skeleton->joint_parents()[joint];
      covered[joint] = rig.model.bones[bones[joint].value].name == rig.spine ? 1
                       : parent >= 0                                         ? covered[parent]
                                                                             : 0;
    }
    for (std::size_t i = 0; i < groups(); ++i) mask.push_back({om::simd_float4::LoadPtrU(&covered[4 * i])});
  }

  void add_children(const Rig& rig, BoneIndex parent, oa::offline::RawSkeleton::Joint::Children& joints) {
    for (std::size_t i = 0; i < rig.model.bones.size(); ++i) {
      const ModelBone& bone = rig.model.bones[i];
      if (bone.parent != parent) continue;
      bones.emplace_back(i);
      auto& joint = joints.emplace_back();
      joint.name = bone.name;
      joint.transform = {convert(bone.rest.translation), convert(bone.rest.rotation),
                         convert(bone.rest.scale)};
      add_children(rig, BoneIndex(i), joint.children);
    }
  }

  ozz::unique_ptr<oa::Animation> build(const Rig& rig, const RawClip& clip) const {
    oa::offline::RawAnimation raw, optimised;
    raw.duration = math::max(clip.duration, 1e-3F);
    for (const BoneIndex index : bones) {
      const ModelBone& bone = rig.model.bones[index.value];
      BoneTrack keys;
      for (const BoneTrack& track : clip.tracks) {
        if (track.bone == bone.name) keys = track;
      }
      auto& track = raw.tracks.emplace_back();
      add_keys(track.translations, keys.translation, bone.rest.translation, sample_vector);
      add_keys(track.rotations, keys.rotation, bone.rest.rotation, sample_rotation);
      add_keys(track.scales, keys.scale, bone.rest.scale, sample_vector);
    }
    expect(oa::offline::AnimationOptimizer()(raw, *skeleton, &optimised));
    oa::offline::AnimationBuilder builder;
    builder.iframe_interval = 10;  // Its importer's default.
    return builder(optimised);
  }

  std::size_t groups() const { return skeleton->num_soa_joints(); }

  void to_model(const LocalPose& local, om::Float4x4* model) const {
    oa::LocalToModelJob job;
    job.skeleton = skeleton.get();
    job.input = ozz::make_span(local);
    job.output = {model, bones.size()};
    expect(job.Run());
  }

  std::vector<Matrix> in_our_order(const om::Float4x4* model) const {
    std::vector<Matrix> pose(bones.size());
    for (std::size_t joint = 0; joint < bones.size(); ++joint) {
      pose[bones[joint].value] = from_column_major(reinterpret_cast<const float*>(model + joint));
    }
    return pose;
  }

  std::vector<BoneIndex> bones;  ///< The lissom bone for each ozz joint.
  ozz::unique_ptr<oa::Skeleton> skeleton;
  std::vector<ozz::unique_ptr<oa::Animation>> clips;
  std::vector<Lanes> mask;
};

const Assets& assets_of(const Rig& rig) {
  static std::map<const Rig*, Assets> built;
  return built.try_emplace(&rig, rig).first->second;
}

struct Cursor {
  void start(const Assets& assets, const Playback& playback, std::size_t index) {
    clip = assets.clips[playback.clips[index]].get();
    time = playback.times[index];
    context.Resize(clip->num_tracks());
  }

  void advance(Playing playing, Random& random, LocalPose& out) {
    time = next_time(time, clip->duration(), playing, random);
    oa::SamplingJob job;
    job.animation = clip;
    job.context = &context;
    job.ratio = time / clip->duration();
    job.output = ozz::make_span(out);
    expect(job.Run());
  }

  const oa::Animation* clip = nullptr;
  float time = 0;
  oa::SamplingJob::Context context;
};

class Frames {
 public:
  Frames(const Assets& assets, const std::vector<Playback>& playbacks, bool two_jobs)
      : assets_(assets),
        two_jobs_(two_jobs),
        characters_(playbacks.size()),
        blended_(assets.groups()),
        uncovered_(assets.groups()),
        models_(playbacks.size() * assets.bones.size()) {
    sampled_.fill(blended_);
    for (std::size_t i = 0; i < playbacks.size(); ++i) {
      characters_[i].weights = playbacks[i].weights;
      for (std::size_t k = 0; k < frame_clips; ++k) characters_[i].cursors[k].start(assets, playbacks[i], k);
    }
  }

  void step() {
    om::Float4x4* model = models_.data();
    for (Animated& character : characters_) {
      const om::SimdFloat4 cover = om::simd_float4::Load1(character.weights.back());
      for (std::size_t i = 0; i < uncovered_.size(); ++i)
        uncovered_[i].value = om::simd_float4::one() - cover * assets_.mask[i].value;
      std::array<oa::BlendingJob::Layer, frame_clips> layers;
      for (std::size_t k = 0; k < frame_clips; ++k) {
        character.cursors[k].advance(Playing::forward, random_, sampled_[k]);
        layers[k].weight = character.weights[k];
        layers[k].transform = ozz::make_span(sampled_[k]);
        layers[k].joint_weights = {&(k < blended_clips ? uncovered_ : assets_.mask).front().value,
                                   uncovered_.size()};
      }
      if (two_jobs_) {
        blend({layers.data(), blended_clips});
        sampled_[2] = blended_;
        layers[2].weight = 1;
      }
      blend({layers.data() + (two_jobs_ ? 2 : 0), layers.data() + frame_clips});
      assets_.to_model(blended_, model);
      model += assets_.bones.size();
    }
  }

  std::vector<Matrix> pose(std::size_t character) const {
    return assets_.in_our_order(&models_[character * assets_.bones.size()]);
  }

 private:
  struct Animated {
    std::array<Cursor, frame_clips> cursors;
    std::array<float, frame_clips> weights;
  };

  void blend(ozz::span<const oa::BlendingJob::Layer> layers) {
    oa::BlendingJob job;
    job.layers = layers;
    job.rest_pose = assets_.skeleton->joint_rest_poses();
    job.output = ozz::make_span(blended_);
    expect(job.Run());
  }

  const Assets& assets_;
  bool two_jobs_;
  Random random_;
  std::vector<Animated> characters_;
  std::array<LocalPose, frame_clips> sampled_;
  LocalPose blended_;
  std::vector<Lanes> uncovered_;
  std::vector<om::Float4x4> models_;
};

}  // namespace

bool has_ozz() { return true; }

Player ozz_frame(const Rig& rig, const std::vector<Playback>& playbacks, bool two_jobs) {
  const auto frames = std::make_shared<Frames>(assets_of(rig), playbacks, two_jobs);
  return {[frames] { frames->step(); }, [frames](std::size_t character) { return frames->pose(character); }};
}

Player ozz_sample(const Rig& rig, const std::vector<Playback>& playbacks, Playing playing) {
  const Assets& assets = assets_of(rig);
  const auto cursors = std::make_shared<std::vector<Cursor>>(playbacks.size());
  const auto local = std::make_shared<LocalPose>(assets.groups());
  for (std::size_t i = 0; i < playbacks.size(); ++i) (*cursors)[i].start(assets, playbacks[i], 0);
  const auto step = [=, random = Random()]() mutable {
    for (Cursor& cursor : *cursors) cursor.advance(playing, random, *local);
  };
  const auto pose = [&assets, local](std::size_t /*character*/) {
    std::vector<om::Float4x4> model(assets.bones.size());
    assets.to_model(*local, model.data());
    return assets.in_our_order(model.data());
  };
  return {step, pose};
}

}  // namespace lissom::bench
