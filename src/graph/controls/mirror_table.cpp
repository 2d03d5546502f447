#include "graph/controls/mirror_table.hpp"

#include "graph/controls/symmetry.hpp"
#include "skeleton/sides.hpp"

namespace lissom {
namespace {

/// The same turn, seen in the mirror.
Quat reflected(Quat q, int axis) {
  return axis == 0 ? Quat{q.x, -q.y, -q.z, q.w} : Quat{-q.x, -q.y, q.z, q.w};
}

float part(Vec3 vector, std::uint8_t axis) { return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z; }

/// A bone in the even pose, in model space.
struct Rest {
  Orientation orientation;
  Vec3 reach;  ///< The sum of the offsets of its children that have twins.
  /// Lines it up with its twin's mirror image, where that pose is not symmetrical.
  Quat swing;
  Quat correction;  ///< From the twin's reflected axes to its own.
};

}  // namespace

Transform MirrorTable::Entry::from(const Transform& local, int axis) const {
  const Vec3 scale{part(local.scale, scale_axes[0]), part(local.scale, scale_axes[1]),
                   part(local.scale, scale_axes[2])};
  return {transform_point(translation, local.translation), before * reflected(local.rotation, axis) * after,
          scale * scale_ratio};
}

MirrorTable MirrorTable::create(std::span<const CompactIndex> twins, int axis, NodeBuilder& builder) {
  const auto model = builder.array<Matrix>(twins.size());
  const auto groups = builder.array<BoneGroup>(group_count(twins.size()));
  if (model.empty() || groups.empty()) return {};
  const PoseView even(groups.data(), twins.size());
  axis = find_even_pose(builder.skeleton(), axis, twins, even, model);
  return create(twins, axis, even, builder);
}

MirrorTable MirrorTable::create(std::span<const CompactIndex> twins, int axis, ConstPoseView even,
                                NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  MirrorTable table;
  const auto rests = builder.array<Rest>(twins.size());
  const auto model = builder.array<Matrix>(twins.size());
  if (rests.empty() || model.empty()) return table;
  table.axis_ = axis;
  table.entries_ = builder.array<Entry>(twins.size());
  const auto matrix = [&](CompactIndex bone) { return bone ? model[bone.value] : Matrix{}; };
  const auto rest = [&](CompactIndex bone) { return bone ? rests[bone.value] : Rest{}; };
  const auto twin_of = [&](CompactIndex bone) { return bone ? twins[bone.value] : bone; };

  for (std::size_t i = 0; i < table.entries_.size(); ++i) {
    const CompactIndex bone(i), parent = skeleton.parent(bone);
    model[i] = matrix(parent) * to_matrix(even.get(bone));
    rests[i].orientation = rest(parent).orientation.then(even.get(bone));
    if (skeleton.parent(twins[i]) != twin_of(parent)) continue;
    table.entries_[i].twin = twins[i];
    if (twin_of(parent) != parent)
      rests[parent.value].reach =
          rests[parent.value].reach + column(matrix(bone), 3) - column(matrix(parent), 3);
  }

  for (std::size_t i = 0; i < table.entries_.size(); ++i) {
    const CompactIndex bone(i), twin = twins[i], parent = skeleton.parent(bone);
    const Rest above = rest(parent);
    Rest& own = rests[i];
    own.swing =
        rotation_between(rotate(above.swing, own.reach), rest(twin).reach * reflection(axis)) * above.swing;
    own.correction =
        conjugate(reflected(rest(twin).orientation.rotation, axis)) * own.swing * own.orientation.rotation;

    Entry& entry = table.entries_[i];
    const auto signs = [&](CompactIndex of) { return Orientation{}.scaled(even.scale(of)).rotation; };
    entry.before = normalized(conjugate(above.correction));
    entry.after = normalized(reflected(signs(twin), axis) * own.correction * conjugate(signs(bone)));

    // Translation is mirrored as a change from the even pose, so each bone keeps its own length.
    entry.translation = inverse(matrix(parent)) * to_matrix({{}, conjugate(above.swing), reflection(axis)}) *
                        matrix(twin_of(parent));
    const Vec3 offset = even.translation(bone) - transform_vector(entry.translation, even.translation(twin));
    for (std::uint8_t row = 0; row < 3; ++row) {
      entry.translation.rows[row][3] = part(offset, row);
      const Vec3 image = column(to_matrix({{}, own.correction}), row);
      const Vec3 square = image * image;
      entry.scale_axes[row] = square.x > 0.6F ? 0 : square.y > 0.6F ? 1 : square.z > 0.6F ? 2 : row;
    }
    entry.scale_ratio = {1, 1, 1};
    entry.scale_ratio = even.scale(bone) * reciprocal(entry.from(even.get(twin), axis).scale);
  }
  return table;
}

void MirrorTable::apply(PoseView pose, ConstPoseView rest) const {
  for (std::size_t i = 0; i < pose.size(); ++i) {
    const CompactIndex bone(i), twin = entries_[i].twin;
    if (!twin || twin < bone) continue;
    const bool has_twin = pose.has(twin);
    const Transform own = pose.get(bone);
    pose.set(bone, entries_[i].from(has_twin ? pose.get(twin) : rest.get(twin), axis_));
    if (has_twin && twin != bone) pose.set(twin, entries_[twin.value].from(own, axis_));
  }
}

void MirrorTable::apply_to_rotations(std::span<const CompactIndex> bones, PoseView pose,
                                     ConstPoseView rest) const {
  for (const CompactIndex bone : bones) {
    if (!pose.has(bone)) break;
    const Entry &own = entries_[bone.value], &other = entries_[own.twin.value];
    const bool has_twin = pose.has(own.twin);
    const Quat twins = has_twin ? pose.rotation(own.twin) : rest.rotation(own.twin);
    if (has_twin && own.twin != bone)
      pose.set_rotation(own.twin, other.before * reflected(pose.rotation(bone), axis_) * other.after);
    pose.set_rotation(bone, own.before * reflected(twins, axis_) * own.after);
  }
}

void MirrorTable::apply_to_vectors(std::span<const CompactIndex> bones, PoseView pose,
                                   ConstPoseView rest) const {
  const auto set = [&](CompactIndex bone, const Transform& twins) {
    const Transform image = entries_[bone.value].from(twins, axis_);
    pose.set_translation(bone, image.translation);
    pose.set_scale(bone, image.scale);
  };
  for (const CompactIndex bone : bones) {
    if (!pose.has(bone)) break;
    const CompactIndex twin = entries_[bone.value].twin;
    const Transform own = pose.get(bone);
    set(bone, pose.has(twin) ? pose.get(twin) : rest.get(twin));
    if (pose.has(twin) && twin != bone) set(twin, own);
  }
}

MirroredCurves MirroredCurves::create(NodeBuilder& builder) {
  const auto pairs = builder.array<Pair>(builder.curve_names().size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    char buffer[longest_sided_name];
    const std::string_view curve = builder.curve_names()[i];
    const Pair pair{builder.curve(curve), builder.curve(other_side(curve, buffer))};
    bool known = pair.one.key == pair.other.key;
    for (const Pair& earlier : pairs.first(count)) known = known || earlier.other.key == pair.one.key;
    if (!known) pairs[count++] = pair;
  }
  MirroredCurves curves;
  curves.pairs_ = pairs.first(count);
  return curves;
}

}  // namespace lissom
