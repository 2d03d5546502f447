#include <algorithm>

#include "authoring/compile/make_clips.hpp"
#include "authoring/compile/sources.hpp"
#include "authoring/contacts/contacts.hpp"
#include "authoring/editor/facts.hpp"
#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "graph/controls/foot_markers.hpp"
#include "graph/controls/gait.hpp"
#include "lissom/clip_edit.hpp"
#include "pack/pack.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom::editor {
namespace {

/// Even steps from 0 through the duration, at 60 a second unless that would be more than `most`.
std::vector<float> sample_times(float duration, float most) {
  const auto steps = static_cast<std::size_t>(math::clamp(std::round(duration * 60), 1.0F, most));
  std::vector<float> times(steps + 1, duration);
  for (std::size_t i = 0; i < steps; ++i)
    times[i] = duration * static_cast<float>(i) / static_cast<float>(steps);
  return times;
}

/// The feet of a skeleton, and when a clip plants them.
class Footwork {
 public:
  explicit Footwork(const Skeleton& skeleton)
      : skeleton_(skeleton),
        model_(model_of(skeleton)),
        feet_(contacts::find_feet(model_.bones, guess_humanoid(model_))) {}

  Bones bones() const { return model_.bones; }

  /// All that contacts are found from: the legs, what they hang from, the root and the contact curves.
  RawClip decompress(const Clip& clip) const {
    RawClip raw{std::string(clip.name()), clip.duration()};
    std::vector<CompactIndex> places;
    for (std::size_t i = 0; i < model_.bones.size(); ++i) {
      const auto carries = [&](const contacts::Foot& foot) {
        return descends_from(bones(), foot.top, BoneIndex(i)) ||
               descends_from(bones(), foot.toe ? foot.toe : foot.ankle, BoneIndex(i));
      };
      if (std::ranges::none_of(feet_, carries)) continue;
      raw.tracks.push_back({model_.bones[i].name});
      places.push_back(skeleton_.compact(*skeleton_.find(model_.bones[i].name)));
    }
    std::vector<BoneGroup> groups(group_count(skeleton_.bone_count()));
    const PoseView pose(groups.data(), skeleton_.bone_count());
    const std::vector<float> times = sample_times(clip.duration(), 72'000);
    for (const float time : times) {
      clip.sample(time, pose);
      for (std::size_t i = 0; i < places.size(); ++i) {
        append(raw.tracks[i].translation, time, pose.translation(places[i]));
        append(raw.tracks[i].rotation, time, pose.rotation(places[i]));
        append(raw.tracks[i].scale, time, pose.scale(places[i]));
      }
      if (!clip.has_root_motion()) continue;
      append(raw.root_translation, time, clip.sample_root(time).translation);
      append(raw.root_yaw, time, clip.sample_root(time).yaw);
    }
    for (std::size_t curve = 0; curve < clip.curve_count(); ++curve) {
      if (!clip.curve_name(curve).starts_with(contacts::curve_prefix)) continue;
      Keys& keys = raw.curves.emplace_back(CurveTrack{std::string(clip.curve_name(curve))}).keys;
      for (const float time : times) append(keys, time, clip.sample_curve(curve, time));
    }
    return raw;
  }

  void write_contacts(JsonWriter& out, const RawClip& clip) const {
    std::vector<contacts::FootContact> found;
    out.key("contacts").array();
    for (std::size_t i = 0; i < feet_.size(); ++i) {
      const auto own = std::ranges::find(clip.curves, feet_[i].curve, &CurveTrack::name);
      const bool has_own = own != clip.curves.end() && !own->keys.empty();
      if (!has_own && found.empty()) found = contacts::find_contacts(clip, bones(), feet_);
      out.object().member("foot", std::string_view(feet_[i].curve).substr(contacts::curve_prefix.size()));
      out.member("bone", skeleton_.find(model_.bones[feet_[i].ankle.value].name)->value);
      write_spans(out, has_own ? own->keys : found[i].foot, clip.duration);
      out.end();
    }
    out.end();
  }

 private:
  static void write_spans(JsonWriter& out, const Keys& keys, float duration) {
    out.key("spans").array();
    bool is_planted = sample_number(keys, 0) > 0.5F;
    if (is_planted) out.array().value(0);
    for (const float time : keys.times) {
      if (time >= duration || is_planted == (sample_number(keys, time) > 0.5F)) continue;
      is_planted = !is_planted;
      is_planted ? out.array().value(time) : out.value(time).end();
    }
    if (is_planted) out.value(duration).end();
    out.end();
  }

  const Skeleton& skeleton_;
  Model model_;
  std::vector<contacts::Foot> feet_;
};

/// The runtime keeps only the hashes of markers' names.
void write_markers(JsonWriter& out, const ClipEntry& entry, Json named) {
  std::vector<std::string_view> names{"left", "right"};
  for (const Json marker : named) names.push_back(marker.key());
  out.key("markers").array();
  for (const Marker& marker : entry.markers) {
    const auto name =
        std::ranges::find(names, marker.name, [](auto known) { return make_marker(known, 0).name; });
    if (name != names.end()) out.object().member("name", *name).member("time", marker.time).end();
  }
  out.end();
}

void write_curves(JsonWriter& out, const ClipEntry& entry) {
  const std::vector<float> times = sample_times(entry.duration, 600);
  const auto write = [&](std::string_view name, const auto& value_at) {
    out.object().member("name", name).key("values").array();
    for (const float time : times) out.value(value_at(time));
    out.end().end();
  };
  out.key("curves").array();
  for (std::size_t i = 0; i < entry.clip.curve_count(); ++i) {
    if (std::ranges::count(entry.curves, entry.clip.curve_name(i), &AuthoredCurve::name) == 0)
      write(entry.clip.curve_name(i), [&](float time) { return entry.clip.sample_curve(i, time); });
  }
  for (const AuthoredCurve& curve : entry.curves)
    write(curve.name, [&](float time) { return curve.sample(time); });
  out.end();
}

Result<std::string> entry_facts(const ClipSetData& set, const ClipEntry& entry) {
  const StandardFloatMode mode;
  LISSOM_LET(legs, find_legs(set.skeleton, {}));
  LISSOM_LET(gait, measure_gait(entry.clip, legs, entry.loop_start, {}));
  JsonWriter out;
  out.object().member("duration", entry.duration).member("loopStart", entry.loop_start);
  write_vector(out, "velocity", gait.velocity());
  out.member("speed", length(gait.velocity())).key("events").array();
  for (const EventDefinition& event : entry.events) {
    out.object().member("name", event.name).member("at", event.at);
    if (event.is_span()) out.member("until", event.until);
    out.end();
  }
  write_markers(out.end(), entry, root_of(set.source)[clips_field.key][entry.clip.name()]["markers"]);
  Arena arena;
  const Result<FootMarkers> found = find_foot_markers(entry.clip, arena, entry.loop_start);
  const FootMarkers footfalls = found ? *found : FootMarkers();
  out.key("footfalls").object().member("left", std::span<const float>(footfalls.left));
  out.member("right", std::span<const float>(footfalls.right)).end();
  write_curves(out, entry);
  const Footwork footwork(set.skeleton);
  footwork.write_contacts(out, footwork.decompress(entry.clip));
  return out.end().text();
}

/// Writes what the clip's settings keep of the take, and its best loop.
Status write_cuts(JsonWriter& out, const Recipe& recipe, const ClipTarget& target, float shortest,
                  float longest) {
  const ClipSettings settings = recipe.edits != nullptr ? *recipe.edits : ClipSettings();
  const float duration = recipe.raw->duration, start = settings.range[0];
  LISSOM_LET(part, cut(*recipe.raw, start, settings.range[1] >= 0 ? settings.range[1] : duration));
  const LoopOptions own{settings.loop_seconds[0], settings.loop_seconds[1]};
  const auto loop_within = [&](LoopOptions lap) {
    return find_loop(part, target.bones, motion_bone_of(recipe, target), lap);
  };
  const Result<ClipLoop> best = loop_within(longest > 0 ? LoopOptions{shortest, longest} : own);
  if (best) {
    out.key("bestLoop").object().member("from", start + best->from).member("to", start + best->to);
    out.member("gap", best->gap).end();
  }
  ClipLoop kept{0, part.duration};
  if (settings.finds_loop) {
    LISSOM_LET(lap, best && longest <= 0 ? Result<ClipLoop>(*best) : loop_within(own));
    kept = lap;
  }
  out.key("kept").object().member("from", start + kept.from).member("to", start + kept.to).end();
  return {};
}

Result<Take> take_of(const Recipe& recipe, const Sources& sources, float shortest, float longest) {
  // Enough to look at, and quick for a long take.
  const CompressOptions rough{.tolerance = 1e-3F};
  const Footwork footwork(sources.skeleton);
  const BoneIndex moving = sources.sources[0].motion_bone;
  const ClipTarget target{
      sources.skeleton, footwork.bones(),
      moving ? index_names(footwork.bones()).at(sources.skeleton.bones()[moving.value].name) : moving};
  Take take;
  LISSOM_LET(whole, recipe.edits == nullptr && recipe.clip ? recipe.clip
                                                           : compress(*recipe.raw, sources.skeleton, rough));
  take.clip = whole;
  JsonWriter out;
  LISSOM_TRY(write_cuts(out.object(), recipe, target, shortest, longest));
  footwork.write_contacts(out, *recipe.raw);
  if (const RetargetedFile* file = recipe.retargeted_from.get()) {
    const auto raw = std::ranges::find(file->model->clips, recipe.raw->name, &RawClip::name);
    LISSOM_LET(skeleton, make_skeleton(*file->model));
    LISSOM_LET(source, compress(*raw, skeleton, rough));
    take.source = source;
    out.key("source").object().member("file", file->path).key("pairs").array();
    for (const BonePair& pair : file->pairs)
      out.object().member("target", pair.target).member("source", pair.source).end();
    out.end().end();
  }
  take.facts = out.end().text();
  return take;
}

}  // namespace

Result<std::string> clip_facts(const Graph& graph, std::string_view clip) {
  for (const ClipSet& set : graph.clip_sets()) {
    const std::uint32_t index = set.data().names.find(clip);
    if (index != NameTable::absent) return entry_facts(set.data(), set.data().entries[index]);
  }
  return graph.find_clip(clip).error();
}

Result<Take> load_take(std::string_view json, const std::string& path, std::string_view clip, float shortest,
                       float longest, const GraphFileOptions& options) {
  return Loading::run(path, options, [&](Loading& loading) -> Result<Take> {
    const StandardFloatMode mode;
    SourceFiles files;
    LISSOM_LET(sources, read_sources(loading, json, path, files));
    Suggestion nearest(clip);
    for (const SourceFile& file : files) {
      const Recipe* recipe = file.find(clip);
      if (recipe != nullptr && recipe->raw != nullptr) return take_of(*recipe, sources, shortest, longest);
      for (const Recipe& other : file.recipes) {
        if (other.raw != nullptr) nearest.consider(other.name);
      }
    }
    return nearest.not_found("take for the clip");
  });
}

}  // namespace lissom::editor
