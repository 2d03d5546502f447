// What a C node's hooks may call.
#include "capi/nodes/host_node.hpp"

namespace lissom::capi {
namespace {

/// Runs `work`, which says whether its arguments were good, if there is a pass.
template <class Work>
lissom_status in_any_hook(const lissom_node_pass* pass, const Work& work) {
  return pass != nullptr && work(*reinterpret_cast<const HookCall*>(pass)) ? LISSOM_OK : LISSOM_BAD_ARGUMENT;
}

template <class Work>
lissom_status in_hook(const lissom_node_pass* pass, Hook hook, const Work& work) {
  return in_any_hook(pass, [&](const HookCall& call) { return call.hook == hook && work(call); });
}

/// Null unless the graph gives the field.
const HostField* given_field(const HookCall& call, std::uint32_t index) {
  const std::span<const HostField> fields = call.settings->fields;
  return index < fields.size() && fields[index].value.given ? &fields[index] : nullptr;
}

template <class Work>
lissom_status request(const lissom_node_pass* pass, std::uint32_t index, const Work& work) {
  return in_hook(pass, Hook::update, [&](const HookCall& call) {
    const HostField* field = given_field(call, index);
    return field != nullptr && field->has_pose() && work(*field, call.requests[index]);
  });
}

template <class Work>
lissom_status with_bone(const lissom_node_pass* pass, std::uint32_t bone, const void* other,
                        const Work& work) {
  return in_any_hook(pass, [&](const HookCall& call) {
    return other != nullptr && bone < call.skeleton->bone_count() &&
           work(call, call.skeleton->compact(BoneIndex(bone)));
  });
}

template <class Work>
lissom_status with_curve(const lissom_node_pass* pass, std::uint32_t index, const Work& work) {
  return in_any_hook(pass, [&](const HookCall& call) {
    const HostField* field = given_field(call, index);
    if (field == nullptr || field->kind != LISSOM_FIELD_CURVE) return false;
    return (call.hook == Hook::evaluate || call.hook == Hook::change_curves) && work(call, field->curve);
  });
}

WeightPass& weight_pass(const HookCall& call) { return static_cast<WeightPass&>(*call.pass); }
PosePass& pose_pass(const HookCall& call) { return static_cast<PosePass&>(*call.pass); }
CurvePass& curve_pass(const HookCall& call) { return static_cast<CurvePass&>(*call.pass); }

float bounded_value(float value) { return math::clamp(value, -largest_value, largest_value); }
/// As a graph's own weights are: one that is too small to see is 0.
float bounded_weight(float weight) { return weight < 1e-6F ? 0 : bounded_value(weight); }

}  // namespace
}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_node_refuse(const lissom_node_pass* pass, uint32_t field, const char* message) {
  return in_hook(pass, Hook::prepare, [&](const HookCall& call) {
    const std::span<const HostField> fields = call.settings->fields;
    call.builder->error(field < fields.size() ? fields[field].key : "",
                        Error(ErrorCode::bad_input, message != nullptr ? message : "its type refuses it"));
    return true;
  });
}

lissom_status lissom_node_parent(const lissom_node_pass* pass, uint32_t bone, uint32_t* parent) {
  return with_bone(pass, bone, parent, [&](const HookCall& call, CompactIndex) {
    *parent = to_c(call.skeleton->bones()[bone].parent);
    return true;
  });
}

lissom_status lissom_node_item(const lissom_node_pass* pass, uint32_t field, uint32_t index,
                               lissom_vec3* out) {
  return in_any_hook(pass, [&](const HookCall& call) {
    const HostField* array = given_field(call, field);
    if (array == nullptr || call.pass == nullptr || out == nullptr) return false;
    if (index < array->numbers.size) *out = {call.pass->get(array->numbers, index), 0, 0};
    if (index < array->vectors.size) *out = to_c(call.pass->get(array->vectors, index));
    return index < array->numbers.size || index < array->vectors.size;
  });
}

lissom_status lissom_node_give(const lissom_node_pass* pass, uint32_t field, float weight) {
  return request(pass, field, [&](const HostField& input, SourceRequest& asked) {
    if (!input.is_input() || !std::isfinite(weight)) return false;
    asked.weight = bounded_weight(weight);
    return true;
  });
}

lissom_status lissom_node_play(const lissom_node_pass* pass, uint32_t field, float weight, float rate,
                               bool loop) {
  return request(pass, field, [&](const HostField& clip, SourceRequest& asked) {
    if (clip.is_input() || !std::isfinite(weight) || !std::isfinite(rate)) return false;
    asked = {bounded_weight(weight), bounded_value(rate), !loop, asked.restarts};
    return true;
  });
}

lissom_status lissom_node_restart(const lissom_node_pass* pass, uint32_t field) {
  return request(pass, field, [](const HostField&, SourceRequest& asked) { return asked.restarts = true; });
}

lissom_status lissom_node_fire(const lissom_node_pass* pass, uint32_t event, float value) {
  return in_hook(pass, Hook::update, [&](const HookCall& call) {
    if (event >= call.settings->events.size() || !std::isfinite(value)) return false;
    weight_pass(call).fire(call.settings->events[event], "", value);
    return true;
  });
}

lissom_status lissom_node_start_inertial_blend(const lissom_node_pass* pass, float seconds) {
  return in_hook(pass, Hook::update, [&](const HookCall& call) {
    if (!call.settings->type.inertial_blends || !std::isfinite(seconds)) return false;
    weight_pass(call).start_inertial_blend(bounded_value(seconds));
    return true;
  });
}

lissom_status lissom_node_bone(const lissom_node_pass* pass, uint32_t bone, lissom_transform* out) {
  return with_bone(pass, bone, out, [&](const HookCall& call, CompactIndex compact) {
    const bool is_posed = call.hook == Hook::evaluate && pose_pass(call).pose.has(compact);
    *out = to_c(is_posed ? pose_pass(call).pose.get(compact) : call.skeleton->bones()[bone].rest);
    return true;
  });
}

lissom_status lissom_node_model_matrix(const lissom_node_pass* pass, uint32_t bone, lissom_matrix* out) {
  return with_bone(pass, bone, out, [&](const HookCall& call, CompactIndex compact) {
    *out = to_c(call.hook == Hook::evaluate ? pose_pass(call).model(compact)
                                            : call.skeleton->rest_matrices()[bone]);
    return true;
  });
}

lissom_status lissom_node_set_bone(const lissom_node_pass* pass, uint32_t bone,
                                   const lissom_transform* transform) {
  return with_bone(pass, bone, transform, [&](const HookCall& call, CompactIndex compact) {
    Transform wanted = from_c(*transform);
    if (call.hook != Hook::evaluate || !is_finite(wanted)) return false;
    wanted.rotation = normalized(wanted.rotation);
    if (const PoseView pose = pose_pass(call).pose; pose.has(compact)) pose.set(compact, wanted);
    return true;
  });
}

lissom_status lissom_node_curve(const lissom_node_pass* pass, uint32_t field, float* value) {
  return with_curve(pass, field, [&](const HookCall& call, CurveRef curve) {
    if (value == nullptr) return false;
    *value =
        call.hook == Hook::evaluate ? pose_pass(call).output_curve(curve) : curve_pass(call).curve(curve);
    return true;
  });
}

lissom_status lissom_node_set_curve(const lissom_node_pass* pass, uint32_t field, float value) {
  return with_curve(pass, field, [&](const HookCall& call, CurveRef curve) {
    if (!std::isfinite(value)) return false;
    call.hook == Hook::evaluate ? pose_pass(call).set_output_curve(curve, bounded_value(value))
                                : curve_pass(call).set_curve(curve, bounded_value(value));
    return true;
  });
}
