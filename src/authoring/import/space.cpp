#include "authoring/import/space.hpp"

#include <unordered_set>

namespace lissom {
namespace {

struct Conversion {
  double unit;
  Vec3 up;
  Vec3 front;  ///< Once it is upright.

  Vec3 scaled(Vec3 v) const {
    return {static_cast<float>(v.x * unit), static_cast<float>(v.y * unit), static_cast<float>(v.z * unit)};
  }
  /// By swapping components, which loses nothing.
  Vec3 upright(Vec3 v) const {
    if (up.z != 0) return {v.x, up.z * v.z, -up.z * v.y};
    if (up.x != 0) return {-up.x * v.y, up.x * v.x, v.z};
    return {v.x, up.y * v.y, up.y * v.z};
  }
  Quat upright(Quat q) const {
    if (up.y > 0) return q;
    return (up.x != 0 ? turn_about(2, 90 * up.x) : turn_about(0, up.z != 0 ? -90 * up.z : 180)) * q;
  }

  Vec3 turned(Vec3 v) const {
    v = upright(v);
    if (front.x != 0) return {-front.x * v.z, v.y, front.x * v.x};
    return front.z < 0 ? Vec3{-v.x, v.y, -v.z} : v;
  }
  Quat turned(Quat q) const {
    if (front.x == 0 && front.z >= 0) return upright(q);
    return turn_about(1, front.x != 0 ? -90 * front.x : 180) * upright(q);
  }

  void apply(BoneTrack& track, bool is_root) const {
    std::vector<float>&moves = track.translation.values, &turns = track.rotation.values;
    for (std::size_t i = 0; i < moves.size(); i += 3) {
      const Vec3 metres = scaled({moves[i], moves[i + 1], moves[i + 2]});
      const Vec3 moved = is_root ? turned(metres) : metres;
      std::tie(moves[i], moves[i + 1], moves[i + 2]) = std::tie(moved.x, moved.y, moved.z);
    }
    for (std::size_t i = 0; is_root && i < turns.size(); i += 4) {
      const Quat q = turned(Quat{turns[i], turns[i + 1], turns[i + 2], turns[i + 3]});
      std::tie(turns[i], turns[i + 1], turns[i + 2], turns[i + 3]) = std::tie(q.x, q.y, q.z, q.w);
    }
  }
};

void negate(std::vector<float>& values, std::size_t first, std::size_t stride) {
  for (std::size_t i = first; i < values.size(); i += stride) values[i] = -values[i];
}

void negate_x(std::vector<Vec3>& vectors) {
  for (Vec3& vector : vectors) vector.x = -vector.x;
}

}  // namespace

Quat turn_about(int axis, double degrees) {
  if (degrees == 0) return {};
  const double half = degrees * (math::pi / 360);
  const auto sine = static_cast<float>(math::sin(half));
  return {axis == 0 ? sine : 0, axis == 1 ? sine : 0, axis == 2 ? sine : 0,
          static_cast<float>(math::cos(half))};
}

void convert_space(Model& model, double unit, Vec3 up, Vec3 front) {
  const Conversion conversion{unit, up, Conversion{unit, up}.upright(front)};
  std::unordered_set<std::string_view> roots;
  for (ModelBone& bone : model.bones) {
    bone.rest.translation = conversion.scaled(bone.rest.translation);
    if (bone.parent) continue;
    roots.insert(bone.name);
    bone.rest.translation = conversion.turned(bone.rest.translation);
    bone.rest.rotation = conversion.turned(bone.rest.rotation);
  }
  for (RawClip& clip : model.clips) {
    for (BoneTrack& track : clip.tracks) conversion.apply(track, roots.contains(track.bone));
  }
  for (ModelSkin& skin : model.skins) {
    for (Matrix& bind : skin.inverse_binds) {
      for (auto& row : bind.rows) row[3] = static_cast<float>(row[3] * unit);
    }
  }
  for (Mesh& mesh : model.meshes) {
    for (Vec3& position : mesh.positions) position = conversion.scaled(position);
    for (MorphTarget& morph : mesh.morphs) {
      for (Vec3& offset : morph.offsets) offset = conversion.scaled(offset);
    }
  }
}

void mirror_x(Model& model) {
  for (ModelBone& bone : model.bones) {
    const auto [x, y, z, w] = bone.rest.rotation;
    bone.rest.rotation = {x, -y, -z, w};
    bone.rest.translation.x = -bone.rest.translation.x;
  }
  for (RawClip& clip : model.clips) {
    for (BoneTrack& track : clip.tracks) {
      negate(track.translation.values, 0, 3);
      negate(track.rotation.values, 1, 4);
      negate(track.rotation.values, 2, 4);
    }
  }
  const Matrix mirror = to_matrix({.scale = {-1, 1, 1}});
  for (ModelSkin& skin : model.skins) {
    for (Matrix& bind : skin.inverse_binds) bind = mirror * bind * mirror;
  }
  for (Mesh& mesh : model.meshes) {
    negate_x(mesh.positions);
    negate_x(mesh.normals);
    for (MorphTarget& morph : mesh.morphs) negate_x(morph.offsets);
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3)
      std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
  }
}

}  // namespace lissom
