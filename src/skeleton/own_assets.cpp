#include "lissom/own_assets.hpp"

#include "base/arena.hpp"
#include "base/float_mode.hpp"
#include "base/try.hpp"

namespace lissom {

Result<Skeleton> create_skeleton(const Convention& convention, std::span<const Bone> bones,
                                 std::span<const Skin> skins, std::span<const LodCut> lods,
                                 const Allocator& allocator, Vec3 forward) noexcept {
  LISSOM_TRY(check_convention(convention));
  if (convention == Convention() || bones.size() > max_bones)
    return Skeleton::create(bones, skins, lods, allocator, forward);
  const StandardFloatMode mode;
  const Converter converter = Converter::from_host(convention);
  Arena arena(allocator);
  const std::span<Bone> our_bones = arena.copy(bones);
  for (Bone& bone : our_bones) {
    bone.rest = converter.transform(bone.rest);
    // Skeleton::create refuses bounds that are not finite, which converting them would hide.
    if (is_finite(bone.bounds.min) && is_finite(bone.bounds.max)) bone.bounds = converter.bounds(bone.bounds);
  }
  const std::span<Skin> our_skins = arena.copy(skins);
  for (Skin& skin : our_skins) {
    const std::span<Matrix> binds = arena.copy(skin.inverse_binds);
    for (Matrix& bind : binds) bind = converter.matrix(bind);
    skin.inverse_binds = binds;
  }
  if (arena.failed()) return out_of_memory();
  LISSOM_LET(own, Skeleton::create(our_bones, our_skins, lods, allocator, converter.direction(forward)));
  return own.in(convention);
}

}  // namespace lissom
