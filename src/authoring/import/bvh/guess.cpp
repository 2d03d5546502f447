#include "authoring/import/bvh/guess.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "authoring/edit/posing.hpp"
#include "authoring/import/space.hpp"
#include "authoring/io/text.hpp"

namespace lissom::bvh {
namespace {

struct Unit {
  std::string_view name;
  double metres;
};

constexpr Unit usual_units[] = {
    {"metres", 1}, {"decimetres", 0.1}, {"inches", 0.0254}, {"centimetres", 0.01}, {"millimetres", 0.001}};
/// The CMU database counts 0.45 units to the inch.
constexpr Unit cmu_unit{"the CMU database's units", 0.0254 / 0.45};

/// One pose, reduced to what the guesses need.
struct Figure {
  Bounds bounds;
  Vec3 above_feet;  ///< From the feet to the mean of the joints; zero if no joint is named as a foot.
};

Figure measure(const Model& model, std::span<const EndSite> ends,
               const std::function<Transform(BoneIndex)>& local) {
  // Joints above the first fork only place the body, and may be far from it.
  std::vector<int> children(model.bones.size());
  for (const ModelBone& bone : model.bones) {
    if (bone.parent) ++children[bone.parent.value];
  }
  const auto fork = std::ranges::find_if(children, [](int count) { return count > 1; });
  const std::size_t first = fork == children.end() ? 0 : static_cast<std::size_t>(fork - children.begin());

  Figure figure;
  std::vector<Matrix> matrices;
  Vec3 all, feet;
  float foot_count = 0;
  for (const ModelBone& bone : model.bones) {
    const Matrix own = to_matrix(local(BoneIndex(matrices.size())));
    matrices.push_back(bone.parent ? matrices[bone.parent.value] * own : own);
    if (matrices.size() <= first) continue;
    const Vec3 at = column(matrices.back(), 3);
    figure.bounds = including(figure.bounds, at);
    all = all + at;
    const std::string name = lower_case(bone.name);
    if (std::ranges::any_of(std::array{"foot", "ankle", "toe"},
                            [&](auto word) { return name.find(word) != name.npos; })) {
      feet = feet + at;
      ++foot_count;
    }
  }
  for (const EndSite& end : ends)
    figure.bounds = including(figure.bounds, transform_point(matrices[end.joint.value], end.offset));
  if (foot_count > 0) figure.above_feet = all * (1.0F / (matrices.size() - first)) - feet * (1 / foot_count);
  return figure;
}

float size_of(const Figure& figure) {
  const Vec3 size = figure.bounds.max - figure.bounds.min;
  return std::max({size.x, size.y, size.z});
}

bool stands_on_z(std::span<const Figure> figures, const Figure& rest, float size) {
  Vec3 lean, extent, off_floor;
  for (const Figure& figure : figures) {
    lean = lean + figure.above_feet;
    extent = extent + (figure.bounds.max - figure.bounds.min);
    off_floor = off_floor + Vec3{0, std::fabs(figure.bounds.min.y), std::fabs(figure.bounds.min.z)};
  }
  const float near_floor = 0.15F * size * figures.size();
  if (lean == Vec3{}) {
    return figures.front().bounds.max.z > 0 && extent.z > 2 * std::max(extent.x, extent.y) &&
           off_floor.z < near_floor && off_floor.y > off_floor.z + 0.1F * near_floor;
  }
  const bool lies_down = rest.above_feet.y > std::fabs(rest.above_feet.z) && off_floor.y < near_floor &&
                         off_floor.z > near_floor;
  return lean.z > 1.5F * std::fabs(lean.y) && !lies_down;
}

Unit likeliest_unit(const Model& model, float size) {
  const auto misfit = [&](const Unit& unit) {
    const double ratio = size * unit.metres / 1.7;
    return std::max(ratio, 1 / ratio);
  };
  if (!(size > 0)) return usual_units[0];
  const auto is_cmu = [](const ModelBone& bone) { return lower_case(bone.name) == "lhipjoint"; };
  if (misfit(cmu_unit) < 1.5 && std::ranges::any_of(model.bones, is_cmu)) return cmu_unit;
  return *std::ranges::min_element(usual_units, {}, misfit);
}

}  // namespace

void settle_space(Model& model, std::span<const EndSite> ends, const ImportOptions& options) {
  const Figure rest = measure(model, ends, [&](BoneIndex bone) { return model.bones[bone.value].rest; });
  std::vector<Figure> figures;
  if (model.clips.empty()) figures.push_back(rest);
  for (const RawClip& clip : model.clips) {
    const BoundClip bound(clip, model.bones, index_names(model.bones));
    for (int i = 0; i <= 32; ++i) {
      figures.push_back(
          measure(model, ends, [&](BoneIndex bone) { return bound.local(bone, clip.duration * i / 32.0); }));
    }
  }
  std::vector<float> sizes;
  std::ranges::transform(figures, std::back_inserter(sizes),
                         [](const Figure& figure) { return math::max(0.0F, size_of(figure)); });
  std::ranges::sort(sizes);
  const float size = sizes[sizes.size() * 3 / 4];

  double unit = options.unit;
  if (unit == 0) {
    const Unit guess = likeliest_unit(model, size);
    unit = guess.metres;
    model.notes.push_back(
        fmt::format("BVH states no unit: guessed {} ({:.4g} m), which makes the figure {:.2f} m; set "
                    "\"unit\" (--unit) to overrule",
                    guess.name, unit, size * unit));
  }
  const bool z_up = options.up == UpAxis::guess ? stands_on_z(figures, rest, size) : options.up == UpAxis::z;
  if (options.up == UpAxis::guess) {
    model.notes.push_back(
        fmt::format("BVH states no up axis: guessed {}; set \"up\" (--up) to overrule", z_up ? 'Z' : 'Y'));
  }
  convert_space(model, unit, z_up ? Vec3{0, 0, 1} : Vec3{0, 1, 0});
}

}  // namespace lissom::bvh
