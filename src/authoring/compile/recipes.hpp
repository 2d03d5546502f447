#pragma once
#include "authoring/compile/source_file.hpp"

namespace lissom {

inline constexpr std::size_t max_animation_files = 4096;

/// What a graph's files may take clips from, beside their own `animations`.
struct ClipSupply {
  const Model& model;             ///< The main file's.
  std::span<const Clip> ready;    ///< Given to the main file in place of the model's.
  std::span<const ClipSet> sets;  ///< Borrowed, or the host's.
  bool has_own_model = false;     ///< Whether `model` is what the main file's `model` gave.
};

/// Imports one of the files that a graph names. An error starts with `place`.
Result<const Model*> import_named(Loading& loading, const SourceFile& file, const AnimationFile& named,
                                  const Place& place, std::string& path);

/// Decides which clips a file has and how each is made. The files above it have had their turn.
void write_recipes(Loading& loading, SourceFile& file, const ClipSupply& supply, double share_of_each_import);

}  // namespace lissom
