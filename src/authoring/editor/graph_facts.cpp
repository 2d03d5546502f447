#include "authoring/editor/facts.hpp"
#include "base/try.hpp"
#include "dynamics/definition/presets.hpp"
#include "frame/data/character_data.hpp"
#include "graph/compile/compile.hpp"
#include "graph/controls/bone_path.hpp"
#include "graph/controls/legs.hpp"
#include "graph/controls/symmetry.hpp"
#include "graph/nodes/views.hpp"
#include "lissom/retarget.hpp"
#include "pose/tasks.hpp"

namespace lissom::editor {
namespace {

void write_body_settings(JsonWriter& out, std::string_view key, const BodySettings& body) {
  const auto number = [&](std::string_view name, const std::optional<float>& value) {
    if (value) out.member(name, *value);
  };
  const auto angle = [&](std::string_view name, const std::optional<Tunable>& value) {
    if (value) out.member(name, std::round(math::degrees(value->value) * 1e3F) / 1e3F);
  };
  out.key(key).object();
  number("mass", body.mass);
  angle("cone", body.cone);
  angle("twist", body.twist);
  if (body.stiffness) out.member("stiffness", body.stiffness->value);
  number("spring_damping", body.spring_damping);
  number("linear_damping", body.linear_damping);
  number("angular_damping", body.angular_damping);
  number("gravity_scale", body.gravity_scale);
  number("wind_scale", body.wind_scale);
  out.end();
}

/// Null if the node is of another type.
Result<const void*> settings_of(const Graph& graph, std::string_view name, std::string_view type) {
  LISSOM_LET(id, graph.find_node(name));
  const CompiledNode& node = graph.data().node(id);
  return node.type == find_node_type(type, {}) ? node.settings : nullptr;
}

/// The vector parameter that is the whole of an expression; empty if there is none.
std::string_view parameter_of(const VectorExpression& vector, const Program& program) {
  for (const ProgramParameter& parameter : program.parameters.items()) {
    if (parameter.info.type == ParameterType::vector && vector.x.slot == parameter.slot &&
        vector.y.slot == parameter.slot + 1 && vector.z.slot == parameter.slot + 2)
      return parameter.info.name;
  }
  return {};
}

}  // namespace

std::string preset_facts() {
  constexpr std::pair<const char*, ChainPreset> presets[] = {{"hair", ChainPreset::hair},
                                                             {"tail", ChainPreset::tail},
                                                             {"cape", ChainPreset::cape},
                                                             {"pendant", ChainPreset::pendant}};
  JsonWriter out;
  out.object();
  for (const auto& [name, preset] : presets) {
    const dynamics::Preset settings = dynamics::preset_of(preset);
    write_body_settings(out.key(name).object(), "body", settings.body);
    write_body_settings(out, "tip", settings.tip);
    out.end();
  }
  return out.end().text();
}

Result<std::string> mask_facts(const Graph& graph, std::string_view node) {
  LISSOM_LET(settings, settings_of(graph, node, "layered_blend"));
  if (settings == nullptr) return Error(ErrorCode::bad_argument, "node ", Quoted{node}, " has no layers");
  const Skeleton& skeleton = graph.skeleton();
  JsonWriter out;
  out.array();
  for (std::size_t layer = 0; const BoneMask* mask = layered_blend_mask(settings, layer); ++layer) {
    out.array();
    for (std::size_t bone = 0; bone < skeleton.bone_count(); ++bone)
      out.value(mask->weights[skeleton.compact(BoneIndex(bone)).value]);
    out.end();
  }
  return out.end().text();
}

Result<std::string> space_facts(const Graph& graph, std::string_view node) {
  LISSOM_LET(blend, settings_of(graph, node, "blend_space"));
  LISSOM_LET(aim, settings_of(graph, node, "aim_offset"));
  if (blend == nullptr && aim == nullptr)
    return Error(ErrorCode::bad_argument, "node ", Quoted{node}, " has no samples");
  const SampleSpace& space = blend != nullptr ? blend_space_samples(blend) : aim_offset_samples(aim);
  JsonWriter out;
  out.object().key("places").array();
  for (const SampleSpace::Place& place : space.places()) out.value(std::span<const float>(place.at));
  out.end().key("triangles").array();
  for (std::size_t i = 0; i < space.triangle_count(); ++i) {
    out.array();
    for (const auto& [x, y, sample] : space.triangle(i))
      out.object().member("sample", sample).member("x", x).member("y", y).end();
    out.end();
  }
  return out.end().end().text();
}

std::string body_facts(const Graph& graph) {
  const Skeleton& skeleton = graph.data().skeleton;
  const auto number_of = [&](CompactIndex bone) { return bone ? int{skeleton.bone(bone).value} : -1; };
  JsonWriter out;
  write_vector(out.object(), "forward", skeleton.forward());
  const Model model = model_of(skeleton);
  out.key("parts").object();
  for (const HumanoidBone& part : guess_humanoid(model))
    out.member(part.part, skeleton.find(model.bones[part.bone.value].name)->value);

  std::vector<CompactIndex> twins(skeleton.bone_count());
  find_twins(skeleton, any_axis, twins);
  const Vec3 left = cross(Vec3{0, 1, 0}, skeleton.forward());
  JsonWriter sides;
  sides.array();
  out.end().key("twins").array();
  for (std::size_t i = 0; i < twins.size(); ++i) {
    const CompactIndex bone = skeleton.compact(BoneIndex(i)),
                       twin = twins[bone.value] ? twins[bone.value] : bone;
    out.value(number_of(twin));
    // A limb may cross the body at rest, so the top of it that is apart from its twin decides.
    float apart = 0;
    for (CompactIndex at = bone; at && twins[at.value] && twins[at.value] != at; at = skeleton.parent(at)) {
      const float here =
          dot(left, column(rest_matrix(skeleton, at), 3) - column(rest_matrix(skeleton, twins[at.value]), 3));
      if (std::fabs(here) > 0.2F * std::fabs(apart)) apart = here;
    }
    sides.value(apart > 0 ? 1 : apart < 0 ? -1 : 0);
  }
  out.end().key("sides").raw(sides.end().text()).key("feet").array();
  if (const Result<RigLegs> legs = find_legs(skeleton, {})) {
    for (const RigLeg& leg : legs->all()) {
      out.object().member("curve", leg.contact).member("hip", number_of(leg.hip));
      out.member("ankle", number_of(leg.ankle)).member("toe", number_of(leg.toe)).end();
    }
  }
  return out.end().end().text();
}

std::string face_facts(const Graph& graph) {
  JsonWriter out;
  out.array();
  for (const GraphExpression& one : graph.data().expressions.items())
    out.object().member("name", one.expression->name).member("curve", one.curve.value).end();
  return out.end().text();
}

Result<std::string> montage_facts(const Graph& graph, std::string_view name) {
  LISSOM_LET(id, graph.find_montage(name));
  const Montage& montage = *graph.data().montages.items()[id.value].montage;
  JsonWriter out;
  out.object().member("duration", montage.duration).key("tracks").array();
  for (const MontageTrack& track : montage.tracks) {
    out.object().member("slot", track.slot).key("segments").array();
    for (const MontageSegment& segment : track.segments) {
      out.object().member("clip", segment.clip->clip.name()).member("start", segment.start);
      out.member("end", segment.end).member("from", segment.from).member("to", segment.to).end();
    }
    out.end().end();
  }
  out.end().key("sections").array();
  for (const Section& section : montage.sections) {
    out.object().member("name", section.name).member("at", section.at).member("end", section.end);
    if (section.next != Section::none) out.member("next", montage.sections[section.next].name);
    out.end();
  }
  out.end().key("warps").array();
  for (const WarpWindow& warp : montage.warps)
    out.object().member("at", warp.at).member("until", warp.until).end();
  return out.end().end().text();
}

std::string warp_facts(const Character& character) {
  const CharacterData& data = CharacterData::of(character);
  JsonWriter out;
  out.array();
  for (const GraphMontage& one : data.graph().montages.items()) {
    for (const WarpWindow& warp : one.montage->warps) {
      const Parameters parameters(data.pending_values(), one.instance->value_slots);
      out.object().member("montage", one.montage->name).member("index", &warp - one.montage->warps.data());
      out.member("at", warp.at).member("until", warp.until);
      if (warp.warps[WarpChannel::travel] || warp.warps[WarpChannel::height] || warp.faces_target)
        write_vector(out, "target", parameters.get(warp.target));
      if (const Vec3 facing = parameters.get(warp.facing); facing != Vec3{})
        write_vector(out, "facing", facing);
      if (const std::string_view name = parameter_of(warp.target, *one.instance->program); !name.empty())
        out.member("parameter", name);
      out.end();
    }
  }
  return out.end().text();
}

}  // namespace lissom::editor
