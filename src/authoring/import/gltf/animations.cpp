#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "authoring/import/gltf/file.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

using Path = GltfTarget::Path;

/// KHR_animation_pointer's "/nodes/3/rotation" or "/nodes/3/weights/1"; it may also point at what is no part
/// of a pose.
Result<GltfTarget> pointed_at(const GltfFile& file, const GltfItem& extension) {
  constexpr std::string_view prefix = "/nodes/",
                             paths[] = {"/translation", "/rotation", "/scale", "/weights"};
  const std::string_view pointer = extension["pointer"].string();
  if (!pointer.starts_with(prefix)) return GltfTarget{};
  std::size_t node = no_index;
  const char* end = pointer.data() + pointer.size();
  const std::string_view tail(std::from_chars(pointer.data() + prefix.size(), end, node).ptr, end);
  if (node >= file.nodes.size()) return extension.fault("the node of ", Quoted{pointer}, " is out of range");
  if (constexpr std::string_view one_weight = "/weights/"; tail.starts_with(one_weight)) {
    std::size_t weight = no_index;
    if (std::from_chars(tail.data() + one_weight.size(), end, weight).ptr != end || weight == no_index)
      return extension.fault(Quoted{pointer}, " does not end in the number of a morph target");
    return GltfTarget{node, Path::weights, weight};
  }
  const auto path =
      static_cast<Path>(std::find(std::begin(paths), std::end(paths), tail) - std::begin(paths));
  return path == Path::other ? GltfTarget{} : GltfTarget{node, path};
}

Result<Keys> read_keys(GltfImport& import, const GltfItem& sampler, std::size_t width, std::size_t channels) {
  LISSOM_LET(interpolation, sampler.choice("interpolation", {"LINEAR", "STEP", "CUBICSPLINE"}, "LINEAR"));
  LISSOM_LET(input, sampler.index("input", import.file.accessor_list));
  LISSOM_LET(output, sampler.index("output", import.file.accessor_list));
  Keys keys{static_cast<Interpolation>(interpolation)};
  const std::uint64_t count = import.file.accessors[input].count, found = import.file.accessors[output].count;
  const std::uint64_t needed = count * channels * (keys.interpolation == Interpolation::cubic ? 3 : 1);
  if (found != needed) return sampler.fault("its ", count, " keys need ", needed, " values, not ", found);
  LISSOM_TRY(sampler.check(import.budget.take_keys(count * channels)));
  LISSOM_LET(times, read_numbers<float>(import, sampler, "input", 1));
  LISSOM_LET(values, read_numbers<float>(import, sampler, "output", width));
  keys.times = std::move(times);
  keys.values = std::move(values);
  return keys;
}

/// Adds channels to one clip. A later channel replaces an earlier one with the same target.
class ClipBuilder {
 public:
  ClipBuilder(GltfImport& import, RawClip& clip) : import_(import), clip_(clip) {}

  Status add(GltfTarget target, const GltfItem& sampler) {
    std::span<const std::string> curves = import_.file.curves_of_node[target.node];
    const bool is_weights = target.path == Path::weights;
    if (is_weights && curves.empty()) {
      import_.note(Error(ErrorCode::none, "node ", Quoted{import_.file.node_names[target.node]},
                         " has no morph targets, so its weights are passed over"));
      return {};
    }
    if (target.weight != no_index) {
      if (target.weight >= curves.size())
        return sampler.fault("it drives morph target ", target.weight, " of a node that has ", curves.size());
      curves = curves.subspan(target.weight, 1);
    }
    const std::size_t width = is_weights ? 1 : target.path == Path::rotation ? 4 : 3;
    LISSOM_LET(keys, read_keys(import_, sampler, width, is_weights ? curves.size() : 1));
    if (keys.empty()) return {};
    RawClip channel;
    LISSOM_TRY(
        sampler.check(is_weights ? split(curves, keys, channel) : place(target, std::move(keys), channel)));
    if (const Status sound = validate(channel); !sound) {
      // The sampler's label names the clip already.
      const std::string_view cause = sound.error().message();
      return sampler.fault(cause.substr(cause.find(": ") + 2));
    }
    is_weights ? merge_curves(channel.curves) : merge_track(target, channel.tracks[0]);
    return {};
  }

 private:
  static Keys& part_of(BoneTrack& track, Path path) {
    return path == Path::translation ? track.translation
           : path == Path::rotation  ? track.rotation
                                     : track.scale;
  }

  Status place(GltfTarget target, Keys keys, RawClip& channel) {
    const std::string& bone = import_.file.node_names[target.node];
    LISSOM_TRY(import_.budget.take_bytes(1, sizeof(BoneTrack) + bone.size(), "its track"));
    part_of(channel.tracks.emplace_back(BoneTrack{bone}), target.path) = std::move(keys);
    return {};
  }

  Status split(std::span<const std::string> curves, const Keys& keys, RawClip& channel) {
    for (std::size_t i = 0; i < curves.size(); ++i) {
      LISSOM_TRY(import_.budget.take_bytes(1, sizeof(CurveTrack) + curves[i].size() + 4 * keys.times.size(),
                                           "its curves"));
      Keys& own =
          channel.curves.emplace_back(CurveTrack{curves[i], {keys.interpolation, keys.times, {}}}).keys;
      for (std::size_t at = i; at < keys.values.size(); at += curves.size())
        own.values.push_back(keys.values[at]);
    }
    return {};
  }

  void merge_track(GltfTarget target, BoneTrack& track) {
    const auto [entry, is_new] = track_of_node_.try_emplace(target.node, clip_.tracks.size());
    if (is_new) clip_.tracks.push_back({track.bone});
    Keys& keys = part_of(clip_.tracks[entry->second], target.path) = std::move(part_of(track, target.path));
    clip_.duration = std::max(clip_.duration, keys.times.back());
  }

  void merge_curves(std::vector<CurveTrack>& curves) {
    for (CurveTrack& curve : curves) {
      clip_.duration = std::max(clip_.duration, curve.keys.times.back());
      const auto [entry, is_new] = place_of_curve_.try_emplace(curve.name, clip_.curves.size());
      (is_new ? clip_.curves.emplace_back() : clip_.curves[entry->second]) = std::move(curve);
    }
  }

  GltfImport& import_;
  RawClip& clip_;
  std::unordered_map<std::size_t, std::size_t> track_of_node_;
  std::unordered_map<std::string, std::size_t> place_of_curve_;
};

Status read_animation(GltfImport& import, const GltfItem& animation) {
  LISSOM_LET(channels, animation.list("channels", "channel"));
  LISSOM_LET(samplers, animation.list("samplers", "sampler"));
  RawClip& clip = import.model.clips.emplace_back(RawClip{std::string(animation["name"].string())});
  ClipBuilder builder(import, clip);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const GltfItem channel = animation.item(channels, i);
    LISSOM_LET(target, target_of(import.file, channel));
    LISSOM_LET(sampler, channel.index("sampler", samplers));
    if (target.node != no_index) {
      LISSOM_TRY(builder.add(target, animation.item(samplers, sampler)));
    } else {
      import.note(Error(ErrorCode::none, "clip ", Quoted{clip.name},
                        " has channels that move no node; they are passed over"));
    }
  }
  return {};
}

}  // namespace

Result<GltfTarget> target_of(const GltfFile& file, const GltfItem& channel) {
  const GltfItem target = channel.member("target");
  if (target["path"].string() == "pointer")
    return pointed_at(file, target.extension("KHR_animation_pointer"));
  LISSOM_LET(node, target.optional_index("node", file.nodes));
  if (node == no_index && target["path"]) return GltfTarget{};
  LISSOM_LET(path, target.choice("path", {"translation", "rotation", "scale", "weights"}));
  return GltfTarget{node, static_cast<Path>(path)};
}

Status read_animations(GltfImport& import) {
  LISSOM_LET(animations, import.top().list("animations", "animation"));
  if (animations.size() > max_file_clips)
    return Error(ErrorCode::over_limit, import.file.path, ": ", animations.size(), " clips; the limit is ",
                 max_file_clips);
  for (std::size_t i = 0; i < animations.size(); ++i)
    LISSOM_TRY(read_animation(import, import.item(animations, i)));
  return {};
}

}  // namespace lissom
