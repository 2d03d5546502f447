#pragma once
// What an editor asks the runtime, so that it works nothing out a second time. Each answer is JSON, in
// lissom's own convention, and web/lissom/src/authoring/editor.ts gives its shape.
#include "authoring/json/writer.hpp"
#include "lissom/character.hpp"
#include "lissom/graph_file.hpp"

namespace lissom::editor {

/// The names that a formula uses, by their offsets in bytes, and the constants that it holds them against.
std::string expression_facts(std::string_view formula);
std::string preset_facts();

/// Of a `layered_blend`.
Result<std::string> mask_facts(const Graph& graph, std::string_view node);
/// Of a `blend_space` or an `aim_offset`.
Result<std::string> space_facts(const Graph& graph, std::string_view node);
std::string body_facts(const Graph& graph);
std::string face_facts(const Graph& graph);
Result<std::string> montage_facts(const Graph& graph, std::string_view montage);
/// The targets of all warps, by the parameters as they were last set.
std::string warp_facts(const Character& character);

Result<std::string> clip_facts(const Graph& graph, std::string_view clip);

/// A clip as its file has it, before the graph's settings cut it.
struct Take {
  Clip clip;
  Clip source;  ///< On the skeleton of its file; empty unless it was retargeted.
  std::string facts;
};

/// For a clip of a graph's text. `shortest` and `longest` bound the best loop; 0 takes the clip's own.
Result<Take> load_take(std::string_view json, const std::string& path, std::string_view clip, float shortest,
                       float longest, const GraphFileOptions& options = {});

inline void write_vector(JsonWriter& out, std::string_view key, Vec3 vector) {
  out.key(key).object().member("x", vector.x).member("y", vector.y).member("z", vector.z).end();
}

}  // namespace lissom::editor
