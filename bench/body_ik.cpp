// The `frame` graph under full-body IK, with both hands and both feet on targets that move in every frame.
#include <fmt/core.h>

#include <algorithm>

#include "frame_crowd.hpp"
#include "lissom/retarget.hpp"
#include "peer.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

constexpr const char* reaching_parts[] = {"leftHand", "rightHand", "leftFoot", "rightFoot"};

std::vector<std::string> bones_that_reach(const Rig& rig) {
  const std::vector<HumanoidBone> humanoid = guess_humanoid(rig.model);
  std::vector<std::string> bones;
  for (const char* part : reaching_parts) {
    const auto found = std::ranges::find(humanoid, part, &HumanoidBone::part);
    if (found == humanoid.end()) throw std::runtime_error(fmt::format("{}: no {}", rig.name, part));
    bones.push_back(rig.model.bones[found->bone.value].name);
  }
  return bones;
}

/// The hands circle from the knees to the head, mostly further ahead than an arm reaches, so the trunk has to
/// move. The feet tread on uneven ground.
class ReachingCrowd {
 public:
  ReachingCrowd(const Rig& rig, const std::vector<Playback>& playbacks)
      : bones_(bones_that_reach(rig)), crowd_(rig, playbacks, {.effectors = bones_}) {
    const auto at = [&](std::size_t i) {
      return column(rig.skeleton.rest_matrices()[must(rig.skeleton.find(bones_[i])).value], 3);
    };
    const float height = at(0).y;
    for (std::size_t i = 0; i < bones_.size(); ++i) {
      parameters_.push_back(must(crowd_.characters[0].graph().find_parameter(fmt::format("target{}", i))));
      for (std::size_t frame = 0; frame < lap; ++frame) {
        const double angle = 2 * math::pi * static_cast<double>(frame + 15 * i) / lap;
        const auto sine = static_cast<float>(math::sin(angle)), cosine = static_cast<float>(math::cos(angle));
        const Vec3 hand{i == 0 ? 0.2F : -0.2F, 0.75F + 0.35F * sine, 0.45F + 0.12F * cosine};
        targets_.push_back(i < 2 ? hand * height
                                 : at(i) + Vec3{0, 0.03F + 0.03F * sine, 0.1F * cosine} * height);
      }
    }
    step();
  }

  void step() {
    std::size_t phase = frame_++;
    for (Character& character : crowd_.characters) {
      phase += 7;
      for (std::size_t i = 0; i < parameters_.size(); ++i)
        must(character.set(parameters_[i], targets_[i * lap + phase % lap]));
    }
    crowd_.tick();
  }

 private:
  static constexpr std::size_t lap = 240;

  std::vector<std::string> bones_;
  FrameCrowd crowd_;
  std::vector<ParameterId> parameters_;
  std::vector<Vec3> targets_;
  std::size_t frame_ = 0;
};

}  // namespace

void run_body_ik(const Bench& bench) {
  for (const Rig& rig : rigs(bench.options)) {
    for (const std::size_t characters : bench.sizes({64})) {
      const std::vector<Playback> playbacks = make_playbacks(rig, characters, ClipChoice::usual_clips);
      ReachingCrowd ours(rig, playbacks);
      bench.measure(
          {"body_ik", rig.name, characters, "ozz"}, [&] { ours.step(); },
          has_ozz() && bench.wants_peers() ? ozz_frame(rig, playbacks).step : Step());
    }
  }
}

}  // namespace lissom::bench
