#pragma once
#include "graph/clips/clip_entry.hpp"
#include "graph/settings/diagnostics.hpp"
#include "lissom/node.hpp"

namespace lissom {

inline constexpr std::size_t max_nodes = 16000;
inline constexpr std::size_t max_node_depth = 200;
inline constexpr std::size_t max_instances = 64;
inline constexpr std::size_t max_values = 4096;
inline constexpr std::size_t max_clips = 30000;
inline constexpr std::size_t max_slots = 255;
inline constexpr std::size_t max_curves = 4096;
inline constexpr std::size_t max_state_size = std::size_t{64} << 20;
inline constexpr std::size_t max_baked_size = std::size_t{512} << 20;

std::span<const NodeType* const> built_in_node_types() noexcept;
/// One of the user's, or else one of ours; null if there is none of that name.
const NodeType* find_node_type(std::string_view name, std::span<const NodeType> own) noexcept;

/// Copies the source, and reads the events and markers of its document's `clips`.
Result<ClipSet> compile_clip_set(const Skeleton& skeleton, const GraphSource& source,
                                 const Allocator& allocator, Diagnostics& diagnostics) noexcept;

/// The first source is the main graph. Every error has been reported when this returns the first.
Result<Graph> compile_graph(const Skeleton& skeleton, std::span<const GraphSource> sources,
                            const GraphOptions& options) noexcept;

}  // namespace lissom
