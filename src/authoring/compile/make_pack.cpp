// Writes what pack/read.cpp reads, in the same order.
#include <algorithm>
#include <unordered_map>

#include "authoring/io/paths.hpp"
#include "graph/state/graph_data.hpp"
#include "lissom/graph_file.hpp"
#include "pack/pack.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

class PackWriter {
 public:
  Bytes write(const PackContents& contents) {
    bytes_.resize(sizeof(PackHeader));
    write_skeleton(contents.skeleton);
    write_clips(contents);
    count(contents.graphs.size());
    for (const PackedGraph& graph : contents.graphs) {
      text(graph.link);
      count(graph.sources.size());
      for (const GraphSource& source : graph.sources) write_source(source);
    }
    seal_pack(bytes_);
    return std::move(bytes_);
  }

 private:
  void append(std::span<const std::byte> more) { bytes_.insert(bytes_.end(), more.begin(), more.end()); }
  void value(const auto& item) { append(std::as_bytes(std::span(&item, 1))); }
  void count(std::size_t number) { value(static_cast<std::uint32_t>(number)); }
  void values(auto items) {
    count(items.size());
    append(std::as_bytes(items));
  }
  void text(std::string_view letters) { values(bytes_of(letters)); }

  void write_skeleton(const Skeleton& skeleton) {
    count(skeleton.bone_count());
    for (const Bone& bone : skeleton.bones()) {
      text(bone.name);
      value(bone.parent);
      value(bone.rest);
      value(bone.bounds);
    }
    count(skeleton.skins().size());
    for (const Skin& skin : skeleton.skins()) {
      text(skin.name);
      values(skin.joints);
      values(skin.inverse_binds);
    }
    values(skeleton.data().lod_cuts);
    value(skeleton.forward());
  }

  /// A clip that several files have is stored once.
  void write_clips(const PackContents& contents) {
    std::vector<std::string_view> distinct;
    for (const PackedGraph& graph : contents.graphs) {
      for (const GraphSource& source : graph.sources) {
        for (const Clip& clip : source.clips) {
          const std::string_view content = as_text(clip.bytes());
          if (clip_numbers_.try_emplace(content, distinct.size()).second) distinct.push_back(content);
        }
      }
    }
    count(distinct.size());
    for (const std::string_view content : distinct) text(content);
  }

  void write_source(const GraphSource& source) {
    // The folder would tie the bytes to the machine that made them.
    text(file_name_of(source.file));
    values(source.document);
    value(source.motion_bone);
    count(source.clips.size());
    for (const Clip& clip : source.clips) count(clip_numbers_[as_text(clip.bytes())]);
    count(source.curves.size());
    for (const CurveRest& curve : source.curves) {
      text(curve.name);
      value(curve.value);
    }
    count(source.links.size());
    for (const SourceLink& link : source.links) {
      text(link.path);
      value(link.source);
    }
    count(source.baked.size());
    for (const BakedBlob& blob : source.baked) {
      value(blob.key);
      values(blob.bytes);
    }
  }

  Bytes bytes_;
  std::unordered_map<std::string_view, std::size_t> clip_numbers_;
};

/// Puts the source of `program` back in its place among `sources`, and those of all that it links in theirs.
void recover_sources(const Program& program, std::size_t place, std::vector<GraphSource>& sources) {
  if (place >= sources.size()) sources.resize(place + 1);
  if (!sources[place].document.empty()) return;
  const GraphSource& own = sources[place] = program.own().source;
  sources[place].baked = program.baked.items();
  const std::span<const SourceLink> links = own.links;
  const Json root = root_of(own);
  const auto follow = [&](Json path, const ProgramHandle& linked) {
    const auto link = std::ranges::find(links, path.string(), &SourceLink::path);
    if (linked && link != links.end()) recover_sources(linked.data(), link->source, sources);
  };
  for (const ProgramLink& link : program.links.items()) {
    const CompiledNode& node = program.nodes[link.node.value];
    follow(root[nodes_field.key][node.name][node.type->graph_key], link.program);
  }
  follow(root["post_process"], program.post_process);
}

}  // namespace

std::vector<std::byte> make_pack(const Graph& graph) {
  std::vector<LinkOverride> parts{{"", graph.data().main->handle}};
  parts.insert(parts.end(), graph.data().overrides.begin(), graph.data().overrides.end());
  std::vector<std::vector<GraphSource>> sources(parts.size());
  std::vector<PackedGraph> graphs;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    recover_sources(parts[i].program.data(), 0, sources[i]);
    graphs.push_back({parts[i].path, sources[i]});
  }
  return PackWriter().write({graph.data().skeleton, graphs});
}

std::vector<std::byte> make_pack(const ClipSet& clips) {
  GraphSource source = clips.data().source;
  source.links = {};
  PackedGraph only{"", {&source, 1}};
  return PackWriter().write({clips.skeleton(), {&only, 1}});
}

}  // namespace lissom
