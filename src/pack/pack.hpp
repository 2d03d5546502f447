#pragma once
// The pack format; docs/packs.md has its layout.
#include "base/document.hpp"
#include "graph/clips/clip_entry.hpp"

namespace lissom {

/// The first byte is not text and the last is a line end, so a transfer that changes either shows at once.
inline constexpr std::string_view pack_magic = "\x89LISSOM\n";
inline constexpr std::uint32_t pack_version = 2;

struct PackHeader {
  char magic[8] = {};
  std::uint32_t version = pack_version;
  std::uint32_t reserved = 0;
  std::uint64_t size = 0;      ///< Of the whole pack.
  std::uint64_t checksum = 0;  ///< Of all that follows the header.
};
static_assert(sizeof(PackHeader) == 32 && sizeof(Transform) == 40 && sizeof(Bounds) == 24 &&
              sizeof(Vec3) == 12 && sizeof(Matrix) == 48 && sizeof(BoneIndex) == 2 && sizeof(LodCut) == 4);

/// A graph file with those that it links, itself first.
struct PackedGraph {
  std::string_view link;  ///< The linked node that it was swapped into; empty for the main graph.
  std::span<GraphSource> sources;
};

struct PackContents {
  Skeleton skeleton;
  std::span<PackedGraph> graphs;  ///< The main one first.

  const GraphSource& main() const noexcept { return graphs[0].sources[0]; }
};

/// Whether the bytes start as a pack does, however damaged the rest is.
bool is_pack(std::span<const std::byte> bytes) noexcept;
/// Fills in the header that `pack` starts with, for the bytes after it.
void seal_pack(std::span<std::byte> pack) noexcept;

/// The contents point into `pack` and `scratch`; the skeleton and the clips are from the latter's allocator.
Result<PackContents> read_pack(std::span<const std::byte> pack, Arena& scratch) noexcept;
/// Missing if the source has no document, or a damaged one.
Json root_of(const GraphSource& source) noexcept;
/// Fails for a set of clips.
Status check_holds_graph(const PackContents& contents) noexcept;
/// Reports its errors.
Result<Graph> compile_pack(const PackContents& contents, const GraphOptions& options) noexcept;

}  // namespace lissom
