#pragma once
// The three presets as plain matrices, so that no expected value comes from a Converter.
#include "lissom/graph_file.hpp"
#include "support/support.hpp"

namespace lissom::test {

struct Host {
  const char* name;
  Convention convention;
  Matrix axes;
  float unit;

  Vec3 direction(Vec3 value) const { return transform_vector(axes, value) + Vec3{}; }
  Vec3 point(Vec3 value) const { return direction(value) * unit; }
  Vec3 scale(Vec3 value) const { return direction(value) * direction({1, 1, 1}); }
  float angle(float value) const { return value * determinant(axes); }
  Quat rotation(Quat value) const {
    const Vec3 axis = direction({value.x, value.y, value.z}) * determinant(axes);
    return {axis.x, axis.y, axis.z, value.w};
  }
  WorldPoint place(Vec3 value) const { return {point(value).x, point(value).y, point(value).z}; }

  /// Whether `actual` is `own` conjugated, within a tenth of a millimetre.
  ::testing::AssertionResult shows(const Matrix& actual, const Matrix& own) const {
    const Matrix expected = axes * own * inverse(axes);
    for (int i = 0; i < 4; ++i) {
      const Vec3 found = column(actual, i) * (i == 3 ? 1 / unit : 1);
      if (!(length(found - column(expected, i)) <= 1e-4F)) return near(found, column(expected, i), 1e-4F);
    }
    return ::testing::AssertionSuccess();
  }
  ::testing::AssertionResult shows(Vec3 actual, Vec3 own) const {
    return near(actual, point(own), 1e-4F * unit);
  }

  Graph load(std::span<const std::byte> pack) const {
    return must(Graph::load_pack(pack, {.convention = convention}));
  }
};

inline const Host own_host{"lissom", {}, {}, 1};
inline const Host hosts[] = {
    {"unity", Convention::unity(), {{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, 1},
    {"unreal", Convention::unreal(), {{{0, 0, 1, 0}, {-1, 0, 0, 0}, {0, 1, 0, 0}}}, 100},
    {"blender", Convention::blender(), {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}}, 1}};
inline const Host& unreal_host = hosts[1];

inline Vec3 in_floats(const WorldPoint& point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}
inline Matrix matrix_of(const WorldTransform& place) {
  return to_matrix({in_floats(place.position), place.rotation, place.scale});
}

/// A pack of a graph for the demo character, with these keys.
inline std::vector<std::byte> demo_pack(const std::string& keys) {
  static LoadCache cache;
  return make_pack(must(parse_graph(R"({"format": 1, "model": "hero.glb", "animations": ["get_up.glb"],
      "only_clips": ["Run", "Jump", "Get_Up_Face_Up"], )" +
                                        keys + "}",
                                    "demo/test.json", {.cache = &cache})));
}

}  // namespace lissom::test
