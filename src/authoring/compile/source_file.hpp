#pragma once
#include <deque>

#include "authoring/compile/loading.hpp"

namespace lissom {

/// A file whose clips were made for another rig.
struct RetargetedFile {
  std::string path;
  const Model* model = nullptr;
  std::vector<BonePair> pairs;
};

/// How one clip of a graph comes about.
struct Recipe {
  std::string name;
  const RawClip* raw = nullptr;  ///< Bound to the graph's skeleton; null for a clip that came compressed.
  const ClipSettings* edits = nullptr;
  CompressOptions compress;
  Place place;
  BoneIndex travels_by;  ///< As BoundFile's.
  bool kept = true;      ///< If not, it is only there for others to be made from.
  Clip clip;
  std::shared_ptr<const RetargetedFile> retargeted_from;
  bool is_warped = false;  ///< A montage with warps plays it, and its settings leave its root motion open.
};

/// One graph file, and what is gathered for it on the way to a GraphSource.
struct SourceFile {
  std::string path;
  const SourceFile* above = nullptr;  ///< The first file that links it.
  Document document;
  Document completed;  ///< `document` with what the model adds to it; empty if that is nothing.
  Arena arena;
  SourceSettings settings;
  std::span<ClipSettings> clip_settings;
  std::vector<SourceLink> links;

  bool wants_contacts = false;  ///< Whether any file of the graph names a contact curve.
  std::deque<std::vector<RawClip>> bound_clips;
  std::deque<RawClip> clips_with_contacts;
  std::vector<Recipe> recipes;
  std::unordered_map<std::string, std::size_t> recipe_of_name;
  std::vector<CurveRest> curves;
  std::vector<BakedBlob> baked;

  Place place() const { return {path, document.root()}; }
  const Document& final_document() const { return completed.root() ? completed : document; }
  const Recipe* find(std::string_view clip) const;
  /// Replaces one of the same name.
  void add(Recipe recipe);
};

/// The main file first.
using SourceFiles = std::deque<SourceFile>;

/// Adds a file, with all but its nodes checked as far as that can be done without a skeleton or clips.
SourceFile& read_source_file(Loading& loading, SourceFiles& files, const std::string& path,
                             Document document);
/// Just the `model` of a document, whatever else is wrong with it.
AnimationFile read_model_settings(Json root, Arena& arena);
/// Adds the linked and post-process graphs of every file, and theirs.
void read_linked_files(Loading& loading, SourceFiles& files);

}  // namespace lissom
