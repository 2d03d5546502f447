#include <algorithm>
#include <bitset>
#include <tuple>

#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "base/sort.hpp"
#include "base/try.hpp"
#include "skeleton/facing.hpp"

namespace lissom {
namespace {

Status copy_bones(SkeletonData& data, std::span<const Bone> bones) {
  if (bones.empty()) return Error(ErrorCode::bad_input, "a skeleton needs at least one bone");
  if (bones.size() > max_bones)
    return Error(ErrorCode::over_limit, bones.size(), " bones; the limit is ", max_bones);
  data.bones = data.arena.copy(bones);
  for (std::size_t i = 0; i < data.bones.size(); ++i) {
    Bone& bone = data.bones[i];
    const auto fault = [&](auto... cause) {
      return Error(ErrorCode::bad_input, "bone ", Quoted{bones[i].name}, cause...);
    };
    bone.name = data.arena.copy(bone.name);
    if (data.names.add(data.arena, bone.name) != i)
      return data.arena.failed() ? out_of_memory() : fault(" is there twice");
    if (bone.parent && bone.parent.value >= bones.size())
      return fault(": parent ", bone.parent.value, " is out of range");
    const float square = dot(bone.rest.rotation, bone.rest.rotation);
    if (!is_finite(bone.rest) || !std::isfinite(square) || !is_finite(bone.bounds.min) ||
        !is_finite(bone.bounds.max)) {
      return fault(" has a number that is not finite");
    }
    // Leaving a unit rotation alone lets a stored skeleton come back with the same bits.
    if (std::fabs(square - 1) > 1e-6F) bone.rest.rotation = normalized(bone.rest.rotation);
    bone.rest.rotation = flush_tiny_parts(bone.rest.rotation);
    // Exporters leave rounding errors in scales of 1, and the kernels skip only those that are exact.
    if (length(bone.rest.scale - Vec3{1, 1, 1}) < 5e-7F) bone.rest.scale = {1, 1, 1};
  }
  return data.arena.failed() ? out_of_memory() : Status();
}

Status copy_skins(SkeletonData& data, std::span<const Skin> skins) {
  data.skins = data.arena.copy(skins);
  for (Skin& skin : data.skins) {
    const auto fault = [&](auto... cause) {
      return Error(ErrorCode::bad_input, "skin ", Quoted{skin.name}, cause...);
    };
    if (skin.joints.size() >= UINT16_MAX) return fault(" has too many joints");
    if (skin.inverse_binds.size() != skin.joints.size()) {
      return fault(" has ", skin.joints.size(), " joints but ", skin.inverse_binds.size(),
                   " inverse bind matrices");
    }
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
      if (skin.joints[i].value >= data.bones.size())
        return fault(": joint ", i, " is not a bone of the skeleton");
      if (!is_finite(skin.inverse_binds[i])) return fault(": inverse bind matrix ", i, " is not finite");
    }
    skin = {data.arena.copy(skin.name), data.arena.copy(skin.joints),
            data.arena.copy(skin.inverse_binds, cache_line)};
  }
  return {};
}

struct Rank {
  static constexpr std::uint16_t unknown = UINT16_MAX;
  std::uint16_t depth = unknown;
  std::uint16_t lods = max_lods;  ///< How many levels keep the bone.
};

Status rank_bones(const SkeletonData& data, std::span<Rank> ranks, std::span<BoneIndex> path) {
  for (const LodCut cut : data.lod_cuts) {
    if (cut.bone.value >= ranks.size())
      return Error(ErrorCode::bad_input, "a LOD drops a bone that is out of range");
    if (cut.lod < 1 || cut.lod >= max_lods)
      return Error(ErrorCode::over_limit, "LOD levels run from 1 to ", max_lods - 1);
    ranks[cut.bone.value].lods = std::min(ranks[cut.bone.value].lods, cut.lod);
  }
  for (std::size_t start = 0; start < ranks.size(); ++start) {
    std::size_t steps = 0;
    for (BoneIndex bone(start); bone && ranks[bone.value].depth == Rank::unknown;
         bone = data.bones[bone.value].parent) {
      if (steps == path.size()) {
        return Error(ErrorCode::bad_input, "a cycle of bones: ", Quoted{data.bones[bone.value].name},
                     " is its own ancestor");
      }
      path[steps++] = bone;
    }
    while (steps > 0) {
      const BoneIndex bone = path[--steps], parent = data.bones[bone.value].parent;
      Rank& rank = ranks[bone.value];
      rank.depth = parent ? ranks[parent.value].depth + 1 : 0;
      if (parent) rank.lods = std::min(rank.lods, ranks[parent.value].lods);
    }
  }
  return {};
}

/// Orders by LOD, so that each level is a prefix, then by depth, which gathers bones that move alike.
Status order_bones(SkeletonData& data) {
  const std::size_t count = data.bones.size();
  std::size_t levels = 1;
  for (const LodCut cut : data.lod_cuts) levels = std::max<std::size_t>(levels, cut.lod + 1U);
  Arena scratch(data.arena.allocator());
  const auto ranks = scratch.array<Rank>(count);
  data.bone_of_compact = data.arena.array<BoneIndex>(count);
  data.compact_of_bone = data.arena.array<CompactIndex>(count);
  data.parents = data.arena.array<CompactIndex>(group_count(count) * BoneGroup::width);
  data.bones_at_lod = data.arena.array<std::uint16_t>(levels);
  if (scratch.failed() || data.arena.failed()) return out_of_memory();
  data.parents = data.parents.first(count);
  LISSOM_TRY(rank_bones(data, ranks, data.bone_of_compact));

  for (std::size_t i = 0; i < count; ++i) data.bone_of_compact[i] = BoneIndex(i);
  const auto key = [&](BoneIndex bone) {
    return std::tuple(-ranks[bone.value].lods, ranks[bone.value].depth, bone);
  };
  heap_sort(data.bone_of_compact.begin(), data.bone_of_compact.end(),
            [&](BoneIndex a, BoneIndex b) { return key(a) < key(b); });
  for (std::size_t i = 0; i < count; ++i) {
    const BoneIndex bone = data.bone_of_compact[i], parent = data.bones[bone.value].parent;
    data.compact_of_bone[bone.value] = CompactIndex(i);
    if (parent) data.parents[i] = data.compact_of_bone[parent.value];
    for (std::size_t lod = 0; lod < levels && lod < ranks[bone.value].lods; ++lod) ++data.bones_at_lod[lod];
  }
  if (data.bones_at_lod.back() == 0) return Error(ErrorCode::bad_input, "a LOD drops every bone");
  return {};
}

Status derive_rest_pose(SkeletonData& data) {
  const std::size_t count = data.bones.size();
  data.rest = data.arena.array<BoneGroup>(group_count(count), cache_line);
  data.rest_matrices = data.arena.array<Matrix>(count);
  if (data.arena.failed()) return out_of_memory();
  const PoseView rest(data.rest.data(), count);
  for (std::size_t i = count; i < data.rest.size() * BoneGroup::width; ++i) rest.set(CompactIndex(i), {});
  for (std::size_t i = 0; i < count; ++i) {
    const BoneIndex index = data.bone_of_compact[i];
    const Bone& bone = data.bones[index.value];
    rest.set(CompactIndex(i), bone.rest);
    Matrix& model = data.rest_matrices[index.value];
    model = bone.parent ? data.rest_matrices[bone.parent.value] * to_matrix(bone.rest) : to_matrix(bone.rest);
    if (!is_finite(model))
      return Error(ErrorCode::bad_input, "bone ", Quoted{bone.name}, " is too far away or too large");
    data.fingerprint = hash_text(bone.name, data.fingerprint);
  }
  data.fingerprint = hash_items(data.rest, hash_items(data.parents, data.fingerprint));
  data.fingerprint = hash_items(data.bones_at_lod, hash_items(data.bone_of_compact, data.fingerprint));
  return {};
}

Status set_forward(SkeletonData& data, Vec3 given) {
  const Vec3 level = given == Vec3{} ? guess_forward(data) : Vec3{given.x, 0, given.z};
  const float square = dot(level, level);
  if (!is_finite(given) || !std::isfinite(square) || square < 1e-12F)
    return Error(ErrorCode::bad_argument, "the forward direction must be finite, and not vertical");
  // Leaving a unit vector alone lets a stored skeleton come back with the same bits.
  data.forward = std::fabs(square - 1) > 1e-6F ? normalized(level) : level;
  return {};
}

Status derive_boxes(SkeletonData& data) {
  const bool has_mesh =
      std::ranges::any_of(data.bones, [](const Bone& bone) { return !bone.bounds.empty(); });
  std::bitset<max_bones> counts;
  for (std::size_t i = 0; i < data.bones.size(); ++i) {
    const Bone& bone = data.bones[i];
    if (has_mesh) counts[i] = !bone.bounds.empty();
    // Cameras and lights have neither parents nor children.
    if (!has_mesh && bone.parent) counts[i] = counts[bone.parent.value] = true;
  }
  const bool all = counts.none();
  data.boxes = data.arena.array<BoxGroup>(group_count(all ? data.bones.size() : counts.count()), cache_line);
  if (data.arena.failed()) return out_of_memory();
  for (std::size_t i = 0, taken = 0; i < data.bones.size(); ++i) {
    if (!all && !counts[i]) continue;
    const Bounds bounds = has_mesh ? data.bones[i].bounds : Bounds{{}, {}};
    BoxGroup& box = data.boxes[taken / BoneGroup::width];
    for (std::size_t lane = taken++ % BoneGroup::width; lane < BoneGroup::width; ++lane) {
      std::tie(box.min[0][lane], box.min[1][lane], box.min[2][lane]) =
          std::tie(bounds.min.x, bounds.min.y, bounds.min.z);
      std::tie(box.max[0][lane], box.max[1][lane], box.max[2][lane]) =
          std::tie(bounds.max.x, bounds.max.y, bounds.max.z);
      box.bones[lane] = BoneIndex(i);
    }
  }
  return {};
}

Status derive_for_kernels(SkeletonData& data) {
  data.identity = data.arena.array<BoneGroup>(data.rest.size(), cache_line);
  data.links = data.arena.array<Link>(data.bones.size());
  if (data.arena.failed()) return out_of_memory();
  const PoseView identity(data.identity.data(), data.identity.size() * BoneGroup::width);
  for (std::size_t i = 0; i < identity.size(); ++i) identity.set(CompactIndex(i), {});
  for (std::size_t i = 0; i < data.links.size(); ++i) {
    const Bone& bone = data.bones[data.bone_of_compact[i].value];
    const auto place = [&](BoneIndex index) {
      return static_cast<std::uint32_t>((index ? index.value : data.bones.size()) * matrix_floats);
    };
    data.links[i] = {place(data.bone_of_compact[i]), place(bone.parent), bone.rest.translation,
                     bone.rest.scale, bone.rest.scale != Vec3{1, 1, 1}};
  }
  return {};
}

/// Converts the bones and skins that have been copied.
Status convert(SkeletonData& data, const Convention& convention) {
  data.convention = convention;
  data.from_host = Converter::from_host(convention);
  const Converter& out = data.to_host = Converter::to_host(convention);
  auto* map = data.arena.make<PoseMap>();
  if (data.arena.failed()) return out_of_memory();
  data.from_own = map;
  for (int i = 0; i < 3; ++i) {
    map->rotation.source[i] = map->translation.source[i] = map->scale.source[i] = out.source(i);
    map->rotation.factor[i] = out.angle(out.sign(i));
    map->translation.factor[i] = out.distance(out.sign(i));
    map->scale.factor[i] = 1;
  }
  for (Bone& bone : data.bones) {
    bone.rest = out.transform(bone.rest);
    bone.bounds = out.bounds(bone.bounds);
  }
  for (const Skin& skin : data.skins) {
    for (const Matrix& bind : skin.inverse_binds) const_cast<Matrix&>(bind) = out.matrix(bind);
  }
  return {};
}

Status copy_parts(SkeletonData& data, std::span<const Bone> bones, std::span<const Skin> skins,
                  std::span<const LodCut> lods) {
  LISSOM_TRY(copy_bones(data, bones));
  data.lod_cuts = data.arena.copy(lods);
  return copy_skins(data, skins);
}

Status derive_tables(SkeletonData& data) {
  LISSOM_TRY(order_bones(data));
  LISSOM_TRY(derive_rest_pose(data));
  LISSOM_TRY(derive_boxes(data));
  LISSOM_TRY(derive_for_kernels(data));
  return derive_ancestor_picks(data);
}

}  // namespace

Result<Skeleton> Skeleton::create(std::span<const Bone> bones, std::span<const Skin> skins,
                                  std::span<const LodCut> lods, const Allocator& allocator,
                                  Vec3 forward) noexcept {
  const StandardFloatMode mode;
  auto* data = new_definition<SkeletonData>(allocator);
  if (data == nullptr) return out_of_memory();
  Skeleton skeleton(data);
  LISSOM_TRY(copy_parts(*data, bones, skins, lods));
  LISSOM_TRY(derive_tables(*data));
  LISSOM_TRY(set_forward(*data, forward));
  return skeleton;
}

Result<Skeleton> Skeleton::in(const Convention& convention) const noexcept {
  if (convention == data().convention) return *this;
  const Skeleton& original = in_own_convention(*this);
  if (convention == Convention()) return original;
  LISSOM_TRY(check_convention(convention));
  const StandardFloatMode mode;
  const SkeletonData& own = original.data();
  auto* converted = new_definition<SkeletonData>(own.arena.allocator());
  if (converted == nullptr) return out_of_memory();
  Skeleton skeleton(converted);
  converted->own = &own;
  converted->original = original;
  LISSOM_TRY(copy_parts(*converted, own.bones, own.skins, own.lod_cuts));
  LISSOM_TRY(convert(*converted, convention));
  LISSOM_TRY(derive_tables(*converted));
  converted->forward = converted->to_host.direction(own.forward);
  converted->fingerprint = own.fingerprint;
  return skeleton;
}

const Convention& Skeleton::convention() const noexcept { return data().convention; }

Result<BoneIndex> Skeleton::find(std::string_view name) const noexcept {
  if (const std::uint32_t index = data().names.find(name); index != NameTable::absent)
    return BoneIndex(index);
  Error ambiguous(ErrorCode::not_found, "the bone name ", Quoted{name}, " is ambiguous; use ");
  int candidates = 0;
  for (const Bone& bone : bones()) {
    if (!name.empty() && bone.name.starts_with(name) && bone.name.find('#', name.size()) == name.size() &&
        candidates < 8) {
      ambiguous.add(candidates++ > 0 ? " or " : "", Quoted{bone.name});
    }
  }
  return candidates > 1 ? ambiguous : data().names.not_found("bone", name);
}

std::size_t Skeleton::bone_count() const noexcept { return data().bones.size(); }
std::span<const Bone> Skeleton::bones() const noexcept { return data().bones; }
std::span<const Skin> Skeleton::skins() const noexcept { return data().skins; }
std::span<const Matrix> Skeleton::rest_matrices() const noexcept { return data().rest_matrices; }
Vec3 Skeleton::forward() const noexcept { return data().forward; }
CompactIndex Skeleton::compact(BoneIndex bone) const noexcept { return data().compact_of_bone[bone.value]; }
BoneIndex Skeleton::bone(CompactIndex compact) const noexcept {
  return data().bone_of_compact[compact.value];
}
CompactIndex Skeleton::parent(CompactIndex compact) const noexcept { return data().parents[compact.value]; }
std::size_t Skeleton::lod_count() const noexcept { return data().bones_at_lod.size(); }
std::size_t Skeleton::bones_at_lod(std::size_t lod) const noexcept {
  return data().bones_at_lod[std::min(lod, lod_count() - 1)];
}
std::uint64_t Skeleton::fingerprint() const noexcept { return data().fingerprint; }

}  // namespace lissom
