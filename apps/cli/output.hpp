#pragma once
// Keeps a slip after -o from destroying what cannot be made again.
#include "scene.hpp"

namespace lissom::cli {

/// What a file holds.
enum class Content : std::uint8_t { other, frames, pack, glb, model, graph };

/// Fails if writing to --output would destroy a file that the scene was read or packed from, or a
/// model, graph, script or pack that is not of the kind written.
Status check_output(const Scene& scene, const Arguments& arguments, Content written);

}  // namespace lissom::cli
