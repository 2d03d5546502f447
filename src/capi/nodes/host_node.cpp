#include "capi/nodes/host_node.hpp"

#include <algorithm>

#include "base/arena.hpp"

namespace lissom::capi {
namespace {

/// The history follows a Continuity, at this many bytes.
constexpr std::size_t history_offset = 8;

const HostSettings& host_settings(const void* settings) {
  return *static_cast<const HostSettings*>(settings);
}

std::span<PoseSource> sources_of(const HostSettings& settings, const NodePass& pass) {
  return pass.extra_state<PoseSource>().first(settings.source_count);
}

std::byte* after_sources(const HostSettings& settings, const NodePass& pass) {
  return pass.extra_state().data() + settings.source_count * sizeof(PoseSource);
}

std::string_view kept_text(Storage& storage, std::string_view text) {
  const std::span<char> copy = storage.array<char>(text.size() + 1);
  if (copy.empty()) return "";
  std::ranges::copy(text, copy.begin());
  return {copy.data(), text.size()};
}

/// Returns whether the key was given.
bool read_field(Fields& fields, const Field& key, HostField& field) {
  std::string_view text;
  switch (field.kind) {
    case LISSOM_FIELD_INPUT: fields.input(field.node); return static_cast<bool>(field.node);
    case LISSOM_FIELD_NODE: return fields.node(key, field.node);
    case LISSOM_FIELD_CLIP: return fields.clip(key, field.clip);
    case LISSOM_FIELD_NUMBER: return fields.expression(key, field.vector.x);
    case LISSOM_FIELD_VECTOR: return fields.expression(key, field.vector);
    case LISSOM_FIELD_ROTATION: return fields.expression(key, field.rotation);
    case LISSOM_FIELD_BONE: return fields.bone(key, field.place.bone);
    case LISSOM_FIELD_BONES:
      return fields.list(key, field.bones, [&](CompactIndex& bone) { fields.bone(this_item, bone); });
    case LISSOM_FIELD_SOCKET: return fields.socket(key, field.place);
    case LISSOM_FIELD_NUMBERS: return fields.parameter(key, field.numbers);
    case LISSOM_FIELD_VECTORS: return fields.parameter(key, field.vectors);
    default: {
      const bool given = fields.text(key, text);
      field.value.text = to_c(kept_text(fields, text));
      return given;
    }
  }
}

void* describe_host_node(Fields& fields, const void* user) {
  const auto& type = *static_cast<const lissom_node_type*>(user);
  HostSettings* settings = fields.array<HostSettings>(1).data();
  if (settings == nullptr) return nullptr;
  *settings = {type, fields.array<HostField>(type.field_count),
               fields.array<std::string_view>(type.event_count)};
  for (std::size_t i = 0; i < settings->events.size(); ++i)
    settings->events[i] = kept_text(fields, type.events[i]);
  for (std::size_t i = 0; i < settings->fields.size(); ++i) {
    const lissom_node_field& host = type.fields[i];
    HostField& field = settings->fields[i];
    field = {.kind = host.kind, .key = kept_text(fields, host.key), .value = {.text = ""}};
    field.vector = from_c(host.initial);
    field.value.given = read_field(fields, {field.key, text_of(host.doc), host.required}, field);
    if (host.quantity != 0) fields.set_quantity(field.vector, static_cast<Quantity>(host.quantity));
    if (field.has_pose()) field.source = settings->source_count++;
  }
  return settings;
}

/// Fills in all of a field's value that is the same for every character.
void resolve_field(HostField& field, NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  const Parameters none(nullptr, nullptr);
  const auto& [x, y, z, w, in_degrees] = field.rotation;
  lissom_node_value& value = field.value;
  value.is_constant = field.vector.is_constant() && x.is_constant() && y.is_constant() && z.is_constant() &&
                      w.is_constant() && field.numbers.size == 0 && field.vectors.size == 0;
  const bool is_socket = field.kind == LISSOM_FIELD_SOCKET;
  value.vector = to_c(is_socket ? field.place.position : value.is_constant ? none.get(field.vector) : Vec3());
  value.rotation = to_c(is_socket || !value.is_constant ? field.place.rotation : none.get(field.rotation));
  value.number = field.clip != nullptr ? clip_of(field.clip).duration() : value.vector.x;
  if (field.clip != nullptr) value.text = to_c(clip_of(field.clip).name());
  if (field.kind == LISSOM_FIELD_CURVE && value.given) field.curve = builder.curve(value.text);

  value.bone = field.place.bone ? to_c(skeleton.bone(field.place.bone)) : LISSOM_NONE;
  const std::span<std::uint32_t> bones = builder.array<std::uint32_t>(field.bones.size());
  for (std::size_t i = 0; i < bones.size(); ++i) bones[i] = to_c(skeleton.bone(field.bones[i]));
  value.bones = bones.data();
  value.count = count_of(bones.size() + field.numbers.size + field.vectors.size);
}

std::size_t history_bytes(const void* settings) {
  const std::size_t size = static_cast<const HostSettings*>(settings)->type.history_size;
  return size > 0 ? history_offset + size : 0;
}

void prepare_host_node(void* erased, NodeBuilder& builder) {
  HostSettings& settings = *static_cast<HostSettings*>(erased);
  const lissom_node_type& type = settings.type;
  for (HostField& field : settings.fields) resolve_field(field, builder);
  const bool plays =
      std::ranges::any_of(settings.fields, [](const HostField& field) { return field.clip != nullptr; });
  builder.reserve_state(settings.source_count * sizeof(PoseSource) + history_bytes(erased));
  builder.reserve_poses(settings.source_count + 2);
  // The hook picks its rates as it goes, so this leaves room for the events of a fast one.
  if (plays) builder.expect_rate(4);
  if (!settings.events.empty()) builder.reserve_events();
  if (type.inertial_blends) builder.reserve_inertial_blend();
  if (type.update == nullptr && type.change_motion == nullptr) builder.allow_replay();

  const std::size_t words = round_up(type.data_size, 8) / 8;
  settings.data = builder.array<std::uint64_t>(words);
  const auto is_whole = [](const HostField& field) {
    return field.bones.empty() || field.value.bones != nullptr;
  };
  if (type.prepare == nullptr || settings.data.size() < words ||
      !std::ranges::all_of(settings.fields, is_whole))
    return;
  const HookCall call(settings, builder);
  type.prepare(type.user, &call.seen);
}

/// Returns the sum of the weights, which is above 0 if the node has any input or clip.
float settle_weights(const HostSettings& settings, std::span<SourceRequest> requests, const NodePass& pass) {
  float total = 0;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (pass.is_beyond_lod()) requests[i].weight = settings.fields[i].kind == LISSOM_FIELD_INPUT ? 1 : 0;
    total += requests[i].weight;
  }
  for (std::size_t i = 0; i < requests.size() && total == 0; ++i) {
    if (settings.fields[i].has_pose()) total = requests[i].weight = 1;
  }
  return total;
}

void weigh_host_node(const void* erased, void* state, WeightPass& pass) {
  const HostSettings& settings = host_settings(erased);
  SourceRequest room[max_node_fields];
  const std::span<SourceRequest> requests(room, settings.fields.size());
  std::ranges::fill(requests, SourceRequest{.rate = 1});
  if (settings.type.update != nullptr) {
    HookCall call(Hook::update, settings, state, pass);
    call.requests = room;
    settings.type.update(settings.type.user, &call.seen);
    // Nothing tells when the hook will next change its weights, so no frames may be merged.
    if (settings.source_count > 1) pass.keep_updating();
  }
  const float total = settle_weights(settings, requests, pass);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const HostField& field = settings.fields[i];
    if (!field.has_pose()) continue;
    const SourceRequest& request = requests[i];
    PoseSource& source = sources_of(settings, pass)[field.source];
    source.share = request.weight / total;
    if (field.is_input()) {
      if (request.restarts) pass.restart(field.node, true);
      pass.give(field.node, source.share);
      continue;
    }
    if (request.restarts) source.playhead = {};
    if (source.share == 0) continue;
    pass.play(source.playhead, {.clip = field.clip,
                                .rate = request.rate,
                                .share = source.share,
                                .looping = request.plays_once ? Looping::once : Looping::loop});
  }
}

PoseId emit_host_node(const void* erased, const void* /*state*/, TaskPass& pass) {
  const HostSettings& settings = host_settings(erased);
  WeightedPose poses[max_node_fields];
  std::size_t count = 0;
  for (const HostField& field : settings.fields) {
    if (!field.has_pose()) continue;
    const PoseSource& source = sources_of(settings, pass)[field.source];
    if (!(source.share > 0)) continue;
    poses[count++] = {field.is_input() ? pass.pose_of(field.node) : pass.clip(field.clip, source.playhead),
                      source.share};
  }
  const PoseId blended = pass.blend({poses, count});
  const bool modifies = settings.type.evaluate != nullptr || settings.type.change_curves != nullptr;
  return modifies ? pass.modify(blended) : blended;
}

void evaluate_host_node(std::span<PosePass> passes, std::span<std::byte> /*scratch*/) {
  for (PosePass& pass : passes) {
    const HostSettings& settings = host_settings(detail::settings_at(pass));
    HookCall call(Hook::evaluate, settings, detail::state_at(pass), pass);
    if (settings.type.history_size > 0) {
      call.seen.history = after_sources(settings, pass) + history_offset;
      call.seen.continuity = reinterpret_cast<Continuity*>(after_sources(settings, pass))->step(pass);
    }
    settings.type.evaluate(settings.type.user, &call.seen);
  }
}

void change_host_motion(const void* erased, void* state, MotionPass& pass) {
  const HostSettings& settings = host_settings(erased);
  const HookCall call(Hook::other, settings, state, pass);
  lissom_root_motion motion = to_c(pass.motion);
  settings.type.change_motion(settings.type.user, &call.seen, &motion);
  if (is_finite(from_c(motion.translation)) && std::isfinite(motion.yaw)) pass.motion = from_c(motion);
}

void change_host_curves(const void* erased, const void* state, CurvePass& pass) {
  const HostSettings& settings = host_settings(erased);
  const HookCall call(Hook::change_curves, settings, state, pass);
  settings.type.change_curves(settings.type.user, &call.seen);
}

bool is_host_state_valid(const void* erased, const void* state, const NodePass& pass) {
  const HostSettings& settings = host_settings(erased);
  for (const PoseSource& source : sources_of(settings, pass)) {
    if (!(source.share >= 0 && source.share <= 1)) return false;
  }
  if (settings.type.is_valid == nullptr) return true;
  HookCall call(Hook::other, settings, state, pass);
  if (settings.type.history_size > 0) call.seen.history = after_sources(settings, pass) + history_offset;
  return settings.type.is_valid(settings.type.user, &call.seen);
}

void inspect_host_node(const void* erased, const void* /*state*/, InspectPass& pass) {
  const HostSettings& settings = host_settings(erased);
  for (const HostField& field : settings.fields) {
    if (field.kind == LISSOM_FIELD_NUMBER) pass.out.number(field.key, pass.get(field.vector.x));
    if (field.clip != nullptr)
      pass.out.share(clip_of(field.clip).name(), sources_of(settings, pass)[field.source].share);
  }
}

}  // namespace

static_assert(static_cast<int>(Continuity::gap) == LISSOM_CONTINUITY_GAP);

HookCall::HookCall(const HostSettings& of, NodeBuilder& node_builder) noexcept
    : hook(Hook::prepare), settings(&of), skeleton(&node_builder.skeleton()), builder(&node_builder) {
  for (std::size_t i = 0; i < of.fields.size(); ++i) values[i] = of.fields[i].value;
  seen = {.values = values,
          .value_count = of.fields.size(),
          .data = of.data.data(),
          .transform = to_c(WorldTransform()),
          .bone_count = count_of(skeleton->bone_count())};
}

HookCall::HookCall(Hook running, const HostSettings& of, const void* state,
                   const NodePass& node_pass) noexcept
    : hook(running), settings(&of), skeleton(&node_pass.skeleton()), pass(const_cast<NodePass*>(&node_pass)) {
  for (std::size_t i = 0; i < of.fields.size(); ++i) {
    const HostField& field = of.fields[i];
    lissom_node_value& value = values[i] = field.value;
    if (value.is_constant) continue;
    value.vector = to_c(pass->get(field.vector));
    value.number = value.vector.x;
    if (field.kind == LISSOM_FIELD_ROTATION) value.rotation = to_c(pass->get(field.rotation));
  }
  const Surroundings& surroundings = pass->surroundings();
  seen = {.values = values,
          .value_count = of.fields.size(),
          .data = of.data.data(),
          .state = of.type.state_size > 0 ? const_cast<void*>(state) : nullptr,
          .transform = to_c(surroundings.transform),
          .wind = to_c(surroundings.wind),
          .dt = pass->dt(),
          .tick = pass->tick(),
          .seed = pass->seed(),
          .lod = surroundings.lod,
          .bone_count = count_of(skeleton->bone_count())};
}

NodeType host_node_type(const lissom_node_type& type) noexcept {
  return {.name = type.name,
          .doc = text_of(type.doc),
          .state_size = type.state_size,
          .describe = describe_host_node,
          .prepare = prepare_host_node,
          .weigh = weigh_host_node,
          .emit = emit_host_node,
          .evaluate = type.evaluate != nullptr ? evaluate_host_node : nullptr,
          .change_curves = type.change_curves != nullptr ? change_host_curves : nullptr,
          .inspect = inspect_host_node,
          .is_valid = is_host_state_valid,
          .change_motion = type.change_motion != nullptr ? change_host_motion : nullptr,
          .user = &type,
          .history_bytes = history_bytes};
}

}  // namespace lissom::capi
