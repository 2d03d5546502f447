// The calls that read a character's results.
#include "capi/objects.hpp"

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_character_get(lissom_context* context, lissom_character character, uint32_t parameter,
                                   lissom_vec3* out) {
  return with(context, character, {out},
              [&](const Character& self) { return give(self.get(id_of<ParameterId>(parameter)), out); });
}

lissom_status lissom_character_values(lissom_context* context, lissom_character character, uint32_t parameter,
                                      const float** values, size_t* count) {
  return with(context, character, {values, count}, [&](const Character& self) -> Status {
    LISSOM_TRY(check_index("parameter", parameter, self.graph().parameters().size()));
    *values = self.values(ParameterId(parameter)).data();
    *count = self.values(ParameterId(parameter)).size();
    return {};
  });
}

lissom_status lissom_character_transform(lissom_context* context, lissom_character character,
                                         lissom_world_transform* out) {
  return with(context, character, {out}, [&](const Character& self) { *out = to_c(self.transform()); });
}

lissom_status lissom_character_update_rate(lissom_context* context, lissom_character character,
                                           lissom_update_rate* out) {
  return with(context, character, {out}, [&](const Character& self) {
    const UpdateRate rate = self.update_rate();
    *out = {rate.every, rate.offset, rate.interpolate};
  });
}

lissom_status lissom_character_montage(lissom_context* context, lissom_character character,
                                       const char* montage, lissom_montage_status* out) {
  return with(context, character, {montage, out}, [&](const Character& self) -> Status {
    LISSOM_LET(status, self.montage(montage));
    *out = {to_c(status.section), status.time, status.weight, status.playing, status.play};
    return {};
  });
}

lissom_status lissom_character_remaining_motion(lissom_context* context, lissom_character character,
                                                const char* montage, float until, bool warped,
                                                lissom_root_motion* out) {
  return with(context, character, {montage, out}, [&](const Character& self) {
    return give(self.remaining_motion(montage, {until, warped}), out);
  });
}

lissom_status lissom_character_state(lissom_context* context, lissom_character character, uint32_t machine,
                                     const char** state) {
  return with(context, character, {state},
              [&](const Character& self) { return give(self.state(id_of<NodeId>(machine)), state); });
}

lissom_status lissom_character_time(lissom_context* context, lissom_character character, uint32_t player,
                                    float* time) {
  return with(context, character, {time},
              [&](const Character& self) { return give(self.time(id_of<NodeId>(player)), time); });
}

lissom_status lissom_character_model_pose(lissom_context* context, lissom_character character,
                                          const lissom_matrix** matrices, size_t* count) {
  return with(context, character, {matrices, count}, [&](const Character& self) {
    *matrices = to_c(self.model_pose());
    *count = self.model_pose().size();
  });
}

lissom_status lissom_character_barrier_pose(lissom_context* context, lissom_character character,
                                            const lissom_matrix** matrices, size_t* count) {
  return with(context, character, {matrices, count}, [&](const Character& self) {
    *matrices = to_c(self.barrier_pose());
    *count = self.barrier_pose().size();
  });
}

lissom_status lissom_character_local_pose(lissom_context* context, lissom_character character,
                                          lissom_transform* out, size_t capacity) {
  return with(context, character, [&](const Character& self) -> Status {
    if (self.local_pose().size() == 0)
      return Error(ErrorCode::bad_argument,
                   "the character was made without the option to keep its local pose");
    return write_transforms(self.graph().skeleton(), self.local_pose(), out, capacity);
  });
}

lissom_status lissom_character_curves(lissom_context* context, lissom_character character,
                                      const float** values, size_t* count) {
  return with(context, character, {values, count}, [&](const Character& self) {
    *values = self.curves().data();
    *count = self.curves().size();
  });
}

lissom_status lissom_character_socket(lissom_context* context, lissom_character character, uint32_t socket,
                                      lissom_matrix* out) {
  return with(context, character, {out}, [&](const Character& self) -> Status {
    LISSOM_TRY(check_index("socket", socket, self.graph().sockets().size()));
    *out = to_c(self.socket(SocketId(socket)));
    return {};
  });
}

lissom_status lissom_character_bounds(lissom_context* context, lissom_character character,
                                      lissom_bounds* out) {
  return with(context, character, {out}, [&](const Character& self) { *out = to_c(self.bounds()); });
}

lissom_status lissom_character_root_translation(lissom_context* context, lissom_character character,
                                                lissom_vec3* out) {
  return with(context, character, {out},
              [&](const Character& self) { *out = to_c(self.root_translation()); });
}

lissom_status lissom_character_root_motion(lissom_context* context, lissom_character character,
                                           lissom_root_motion* out) {
  return with(context, character, {out}, [&](const Character& self) { *out = to_c(self.root_motion()); });
}

lissom_status lissom_character_write_skin_matrices(lissom_context* context, lissom_character character,
                                                   uint32_t skin, lissom_matrix* out, size_t capacity) {
  return with(context, character, {out}, [&](const Character& self) {
    return self.write_skin_matrices(skin, matrices_of(out, capacity));
  });
}

lissom_status lissom_character_set_skin_target(lissom_context* context, lissom_character character,
                                               uint32_t skin, lissom_matrix* out, size_t capacity) {
  return with(context, character, [&](Character& self) -> Status {
    LISSOM_TRY(check_capacity(out, capacity, capacity, "matrices"));
    return self.set_skin_target(skin, matrices_of(out, capacity));
  });
}

lissom_status lissom_character_events(lissom_context* context, lissom_character character, lissom_event* out,
                                      size_t capacity, size_t* count) {
  return with(context, character, {count}, [&](const Character&) {
    return write_events(context, {&character, 1}, out, capacity, *count);
  });
}

lissom_status lissom_character_hash(lissom_context* context, lissom_character character, uint64_t* hash) {
  return with(context, character, {hash}, [&](const Character& self) { *hash = self.hash(); });
}

lissom_status lissom_character_size_in_memory(lissom_context* context, lissom_character character,
                                              size_t* size) {
  return with(context, character, {size}, [&](const Character& self) { *size = self.size_in_memory(); });
}

lissom_status lissom_moved(const lissom_world_transform* from, const lissom_root_motion* motion,
                           lissom_world_transform* out) {
  if (from == nullptr || motion == nullptr || out == nullptr) return LISSOM_BAD_ARGUMENT;
  *out = to_c(moved(from_c(*from), from_c(*motion)));
  return LISSOM_OK;
}
