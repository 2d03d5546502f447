// The calls that set a character's inputs: parameters, transform, settings, montages and nodes.
#include "capi/objects.hpp"

using namespace lissom;
using namespace lissom::capi;

static_assert(static_cast<int>(RootMotionMode::off) == LISSOM_ROOT_MOTION_OFF);
static_assert(static_cast<int>(OutOfSight::nothing) == LISSOM_OUT_OF_SIGHT_NOTHING);
static_assert(static_cast<int>(Seek::playing) == LISSOM_SEEK_PLAYING);

lissom_status lissom_character_set(lissom_context* context, lissom_character character, uint32_t parameter,
                                   float value) {
  return with(context, character,
              [&](Character& self) { return self.set(id_of<ParameterId>(parameter), value); });
}

lissom_status lissom_character_set_vector(lissom_context* context, lissom_character character,
                                          uint32_t parameter, const lissom_vec3* value) {
  return with(context, character, {value},
              [&](Character& self) { return self.set(id_of<ParameterId>(parameter), from_c(*value)); });
}

lissom_status lissom_character_set_values(lissom_context* context, lissom_character character,
                                          uint32_t parameter, const float* values, size_t count) {
  return with(context, character, {values}, [&](Character& self) {
    return self.set_values(id_of<ParameterId>(parameter), {values, count});
  });
}

lissom_status lissom_character_set_transform(lissom_context* context, lissom_character character,
                                             const lissom_world_transform* transform) {
  return with(context, character, {transform},
              [&](Character& self) { return self.set_transform(from_c(*transform)); });
}

lissom_status lissom_character_teleport(lissom_context* context, lissom_character character,
                                        const lissom_world_transform* transform) {
  return with(context, character, {transform},
              [&](Character& self) { return self.teleport(from_c(*transform)); });
}

lissom_status lissom_character_teleport_by(lissom_context* context, lissom_character character,
                                           const lissom_vec3* shift) {
  return with(context, character, {shift}, [&](Character& self) { return self.teleport_by(from_c(*shift)); });
}

lissom_status lissom_character_add_impulse(lissom_context* context, lissom_character character,
                                           const lissom_impulse* impulse, uint32_t bone) {
  return with(context, character, {impulse}, [&](Character& self) {
    // A number that no BoneIndex holds must be refused, and not taken for none.
    const BoneIndex index =
        bone == LISSOM_NONE ? BoneIndex() : BoneIndex(math::min<uint32_t>(bone, UINT16_MAX - 1));
    return self.add_impulse({std::bit_cast<WorldPoint>(impulse->position), from_c(impulse->velocity),
                             impulse->outward, impulse->radius, index});
  });
}

lissom_status lissom_character_reset_dynamics(lissom_context* context, lissom_character character) {
  return with(context, character, [](Character& self) { self.reset_dynamics(); });
}

lissom_status lissom_character_set_wind(lissom_context* context, lissom_character character,
                                        const lissom_vec3* velocity) {
  return with(context, character, {velocity},
              [&](Character& self) { return self.set_wind(from_c(*velocity)); });
}

lissom_status lissom_character_set_world(lissom_context* context, lissom_character character,
                                         const lissom_world_collider* colliders, size_t count,
                                         uint32_t owner) {
  return with(context, character, {count > 0 ? static_cast<const void*>(colliders) : &count},
              [&](Character& self) { return self.set_world(colliders_of(colliders, count), owner); });
}

lissom_status lissom_character_set_input(lissom_context* context, lissom_character character,
                                         const char* name, lissom_pose pose) {
  return with(context, character, {name}, [&](Character& self) -> Status {
    LISSOM_LET(input, find_pose(context, pose, self.graph().skeleton()));
    return self.set_input(name, input);
  });
}

lissom_status lissom_character_apply_inputs_now(lissom_context* context, lissom_character character) {
  return with(context, character, [](Character& self) { return self.apply_inputs_now(); });
}

lissom_status lissom_character_set_root_motion_mode(lissom_context* context, lissom_character character,
                                                    lissom_root_motion_mode mode) {
  return with(context, character, [&](Character& self) -> Status {
    LISSOM_LET(chosen, enum_of(mode, RootMotionMode::off, "lissom_root_motion_mode"));
    self.set_root_motion_mode(chosen);
    return {};
  });
}

lissom_status lissom_character_set_lod(lissom_context* context, lissom_character character, uint32_t lod) {
  return with(context, character, [&](Character& self) { self.set_lod(lod); });
}

lissom_status lissom_character_set_visible(lissom_context* context, lissom_character character,
                                           bool visible) {
  return with(context, character, [&](Character& self) { self.set_visible(visible); });
}

lissom_status lissom_character_set_out_of_sight(lissom_context* context, lissom_character character,
                                                lissom_out_of_sight choice) {
  return with(context, character, [&](Character& self) -> Status {
    LISSOM_LET(chosen, enum_of(choice, OutOfSight::nothing, "lissom_out_of_sight"));
    self.set_out_of_sight(chosen);
    return {};
  });
}

lissom_status lissom_character_set_update_rate(lissom_context* context, lissom_character character,
                                               const lissom_update_rate* rate) {
  return with(context, character, [&](Character& self) -> Status {
    LISSOM_LET(chosen, options_of(rate, {1, LISSOM_SPREAD, true}));
    const int offset = chosen.offset == LISSOM_SPREAD ? UpdateRate::spread : chosen.offset;
    return self.set_update_rate({chosen.every, offset, chosen.interpolate});
  });
}

lissom_status lissom_character_set_pose_sharing(lissom_context* context, lissom_character character,
                                                float time_step, float weight_step) {
  return with(context, character,
              [&](Character& self) { return self.set_pose_sharing({time_step, weight_step}); });
}

lissom_status lissom_character_set_significance(lissom_context* context, lissom_character character,
                                                float significance, bool exempt) {
  return with(context, character, [&](Character& self) { self.set_significance(significance, exempt); });
}

lissom_play_options lissom_default_play_options() {
  const PlayOptions defaults;
  return {.rate = defaults.rate,
          .start = defaults.start,
          .blend_in = defaults.blend_in,
          .blend_out = defaults.blend_out};
}

lissom_status lissom_character_play(lissom_context* context, lissom_character character, const char* montage,
                                    const lissom_play_options* options) {
  return with(context, character, {montage}, [&](Character& self) -> Status {
    LISSOM_LET(chosen, options_of(options, lissom_default_play_options()));
    return self.play(montage, {chosen.rate, chosen.start, chosen.blend_in, chosen.blend_out,
                               text_of(chosen.section), text_of(chosen.slot)});
  });
}

lissom_status lissom_character_stop(lissom_context* context, lissom_character character, const char* montage,
                                    float blend_out) {
  return with(context, character, {montage}, [&](Character& self) { return self.stop(montage, blend_out); });
}

lissom_status lissom_character_set_montage_rate(lissom_context* context, lissom_character character,
                                                const char* montage, float rate) {
  return with(context, character, {montage},
              [&](Character& self) { return self.set_montage_rate(montage, rate); });
}

lissom_status lissom_character_seek_montage(lissom_context* context, lissom_character character,
                                            const char* montage, float time, lissom_seek how) {
  return with(context, character, {montage}, [&](Character& self) -> Status {
    LISSOM_LET(chosen, enum_of(how, Seek::playing, "lissom_seek"));
    return self.seek_montage(montage, time, chosen);
  });
}

lissom_status lissom_character_jump_to_section(lissom_context* context, lissom_character character,
                                               const char* montage, const char* section) {
  return with(context, character, {montage, section},
              [&](Character& self) { return self.jump_to_section(montage, section); });
}

lissom_status lissom_character_set_next_section(lissom_context* context, lissom_character character,
                                                const char* montage, const char* section, const char* next) {
  return with(context, character, {montage, section},
              [&](Character& self) { return self.set_next_section(montage, section, text_of(next)); });
}

lissom_status lissom_character_follow_montage(lissom_context* context, lissom_character character,
                                              const char* montage, lissom_character leader,
                                              const char* leader_montage) {
  return with(context, character, {montage, leader_montage}, [&](Character& self) -> Status {
    LISSOM_LET(other, find(context, leader));
    return self.follow_montage(montage, *other, leader_montage);
  });
}

lissom_status lissom_character_set_state(lissom_context* context, lissom_character character,
                                         uint32_t machine, const char* state, float duration) {
  return with(context, character, {state},
              [&](Character& self) { return self.set_state(id_of<NodeId>(machine), state, duration); });
}

lissom_status lissom_character_seek(lissom_context* context, lissom_character character, uint32_t player,
                                    float time, lissom_seek how) {
  return with(context, character, [&](Character& self) -> Status {
    LISSOM_LET(chosen, enum_of(how, Seek::playing, "lissom_seek"));
    return self.seek(id_of<NodeId>(player), time, chosen);
  });
}
