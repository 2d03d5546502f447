#include "lissom/blend.hpp"

#include <algorithm>

#include "base/float_mode.hpp"
#include "pose/kernels.hpp"

namespace lissom {
namespace {

using LayerKernel = decltype(BlendKernels::layer);

void add_difference(SparsePose& base, const Operand& difference, const Influence& influence) noexcept {
  blend_kernels().add_rotations(base.groups, difference.groups, influence);
  blend_kernels().add_vectors(base, difference, influence);
}

void apply(LayerKernel kernel, const Layer& layer, float weight, PoseView out) {
  constexpr std::size_t width = BoneGroup::width;
  const auto run = [&](std::size_t first, std::size_t groups, const float* mask) {
    SparsePose base = SparsePose::whole(out.groups() + first);
    kernel(base, {SparsePose::whole(layer.pose.groups() + first)}, {weight, mask, 0, groups});
  };
  if (layer.mask.empty()) return run(0, group_count(out.size()), nullptr);
  const auto mask = layer.mask.first(std::min(layer.mask.size(), out.size()));
  run(0, mask.size() / width, mask.data());
  if (const auto tail = mask.last(mask.size() % width); !tail.empty()) {
    float padded[width] = {};
    std::copy(tail.begin(), tail.end(), padded);
    run(mask.size() / width, 1, padded);
  }
}

void start_from(ConstPoseView base, PoseView out) {
  if (base.groups() != out.groups()) std::copy_n(base.groups(), group_count(out.size()), out.groups());
}

}  // namespace

bool blend(std::span<const BlendInput> inputs, PoseView out) noexcept {
  const StandardFloatMode mode;
  float total = 0;
  for (const BlendInput& input : inputs)
    total += input.weight > 0 && std::isfinite(input.weight) ? input.weight : 0;
  if (!(total > 0) || !std::isfinite(total)) return false;
  blend_kernels().blend_poses(inputs, total, group_count(out.size()), out.groups());
  return true;
}

void blend_layers(ConstPoseView base, std::span<const Layer> layers, PoseView out) noexcept {
  const StandardFloatMode mode;
  start_from(base, out);
  for (const Layer& layer : layers) apply(blend_kernels().layer, layer, math::saturate(layer.weight), out);
}

void difference(ConstPoseView pose, ConstPoseView base, PoseView out) noexcept {
  const StandardFloatMode mode;
  const std::size_t groups = group_count(out.size());
  blend_kernels().subtract(SparsePose::whole(pose.groups()), SparsePose::whole(base.groups()), groups,
                           {out.groups(), nullptr, PoseParts::first(groups)});
}

void add_layers(ConstPoseView base, std::span<const Layer> layers, PoseView out) noexcept {
  const StandardFloatMode mode;
  start_from(base, out);
  for (const Layer& layer : layers) {
    if (std::isfinite(layer.weight)) apply(add_difference, layer, layer.weight, out);
  }
}

void to_model_rotations(const Skeleton& skeleton, PoseView pose) noexcept {
  const StandardFloatMode mode;
  hierarchy_kernels().accumulate(skeleton.data(), pose.groups(), group_count(pose.size()), pose.groups());
}

void to_local_rotations(const Skeleton& skeleton, PoseView pose) noexcept {
  const StandardFloatMode mode;
  hierarchy_kernels().separate(skeleton.data(), pose.groups(), nullptr, group_count(pose.size()),
                               pose.groups());
}

}  // namespace lissom
