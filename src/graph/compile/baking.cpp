// The blobs that nodes bake, and that packs hand back to them.
#include "base/hash.hpp"
#include "graph/compile/compiler.hpp"
#include "graph/settings/authored_key.hpp"

namespace lissom {

std::uint64_t Compiler::baking_key(std::uint32_t version) const noexcept {
  // A set's fingerprint covers the skeleton, its clips and its file. A borrowed one may change without the
  // pack.
  std::uint64_t key = hash_mix(hash_mix(program_.own().fingerprint, version), motion_bone().value);
  for (const ClipRef clip : current_->clips.items()) {
    for (const ClipSet& set : program_.clip_sets) {
      if (set.data().names.find(clip->montage.name) == NameTable::absent) continue;
      key = hash_mix(key, set.data().fingerprint);
      break;
    }
  }
  return hash_text(current_->node.name, key);
}

std::span<const std::byte> Compiler::find_baked(std::uint32_t version) noexcept {
  const std::uint64_t key = baking_key(version);
  for (const BakedBlob& blob : compilation_.sources[source_].baked) {
    if (blob.key != key && blob.key != authored_key(current_->node.name, version)) continue;
    const std::span<std::byte> room = bake(version, blob.bytes.size());
    std::copy_n(blob.bytes.begin(), room.size(), room.begin());
    return room;
  }
  return {};
}

std::span<std::byte> Compiler::bake(std::uint32_t version, std::size_t size) noexcept {
  if (size > max_baked_size) {
    error("", Error(ErrorCode::over_limit, "what a node bakes is limited to ", max_baked_size >> 20, " MiB"));
    return {};
  }
  if (!std::exchange(current_->has_baked, true)) program_.baked.push(program_.arena, {});
  const std::span<std::byte> room = program_.arena.array<std::byte>(size, 64);
  if (program_.arena.failed()) return {};
  program_.baked.items().back() = {baking_key(version), room};
  return room;
}

}  // namespace lissom
