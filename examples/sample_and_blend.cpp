// Samples two clips and blends them, with no graph.
#include <algorithm>
#include <vector>

#include "lissom/blend.hpp"
#include "lissom/compress.hpp"
#include "lissom/model.hpp"
#include "lissom/model_space.hpp"
#include "must.hpp"

int main() {
  const lissom::Model model = must(lissom::import_model("demo/hero.glb"));
  const lissom::Skeleton skeleton = must(lissom::make_skeleton(model));
  const auto clip_named = [&](std::string_view name) {
    return must(lissom::compress(*std::ranges::find(model.clips, name, &lissom::RawClip::name), skeleton));
  };
  const lissom::Clip walk = clip_named("Walk"), run = clip_named("Run");
  const lissom::BoneIndex foot = must(skeleton.find("foot_l"));

  const lissom::Pose walking = must(lissom::Pose::create(skeleton));
  const lissom::Pose running = must(lissom::Pose::create(skeleton));
  const lissom::Pose jogging = must(lissom::Pose::create(skeleton));
  std::vector<lissom::Matrix> matrices(skeleton.bone_count());

  for (int step = 0; step < 8; ++step) {
    // The clips differ in length, so each is sampled at the same phase of its stride.
    const float phase = static_cast<float>(step) / 8;
    walk.sample(phase * walk.duration(), walking);
    run.sample(phase * run.duration(), running);

    const lissom::BlendInput inputs[] = {{walking, 0.4F}, {running, 0.6F}};
    lissom::blend(inputs, jogging);
    lissom::to_model_space(skeleton, jogging, matrices);
    std::printf("phase %.3f: the left foot is %.2f m up\n", phase, matrices[foot.value].rows[1][3]);
  }
}
