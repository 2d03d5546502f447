// The calls for ragdolls. Their structs have one layout in C and in C++, so arrays need no copy.
#include "lissom/ragdoll.hpp"

#include "capi/objects.hpp"
#include "lissom/c/ragdoll.h"

using namespace lissom;
using namespace lissom::capi;

static_assert(sizeof(RagdollBody) == sizeof(lissom_ragdoll_body) &&
              sizeof(BodyPair) == sizeof(lissom_body_pair) &&
              sizeof(RagdollTarget) == sizeof(lissom_ragdoll_target) &&
              sizeof(BodyTransform) == sizeof(lissom_body_transform));

lissom_ragdoll_drive lissom_default_ragdoll_drive() {
  return std::bit_cast<lissom_ragdoll_drive>(RagdollDrive());
}

lissom_status lissom_graph_ragdoll(lissom_context* context, lissom_graph graph,
                                   const lissom_ragdoll_body** bodies, size_t* body_count,
                                   const lissom_body_pair** ignored_pairs, size_t* pair_count) {
  return with(context, graph, {bodies, body_count, ignored_pairs, pair_count},
              [&](const Graph& self) -> Status {
                LISSOM_LET(description, ragdoll_of(self));
                *bodies = reinterpret_cast<const lissom_ragdoll_body*>(description.bodies.data());
                *body_count = description.bodies.size();
                *ignored_pairs = reinterpret_cast<const lissom_body_pair*>(description.ignored_pairs.data());
                *pair_count = description.ignored_pairs.size();
                return {};
              });
}

lissom_status lissom_character_drive_ragdoll(lissom_context* context, lissom_character character,
                                             uint32_t bone, const lissom_ragdoll_drive* drive, float blend) {
  return with(context, character, {drive}, [&](Character& self) -> Status {
    if (bone != LISSOM_NONE) LISSOM_TRY(check_index("bone", bone, self.graph().skeleton().bone_count()));
    return drive_ragdoll(self, id_of<BoneIndex>(bone), std::bit_cast<RagdollDrive>(*drive), blend);
  });
}

lissom_status lissom_character_ragdoll_targets(lissom_context* context, lissom_character character,
                                               lissom_ragdoll_target* out, size_t count) {
  return with(context, character, {out}, [&](const Character& self) {
    return ragdoll_targets(self, {reinterpret_cast<RagdollTarget*>(out), count});
  });
}

lissom_status lissom_character_set_ragdoll_pose(lissom_context* context, lissom_character character,
                                                const lissom_body_transform* bodies, size_t count) {
  return with(context, character, {bodies}, [&](Character& self) {
    return set_ragdoll_pose(self, {reinterpret_cast<const BodyTransform*>(bodies), count});
  });
}

lissom_status lissom_character_ragdoll_posture(lissom_context* context, lissom_character character,
                                               lissom_ragdoll_posture* out) {
  return with(context, character, {out}, [&](const Character& self) -> Status {
    LISSOM_LET(posture, ragdoll_posture(self));
    *out = {to_c(posture.root), posture.face_up, 0};
    return {};
  });
}

lissom_status lissom_character_get_up(lissom_context* context, lissom_character character,
                                      const char* montage, double ground, float blend,
                                      const lissom_play_options* options) {
  return with(context, character, {montage}, [&](Character& self) -> Status {
    LISSOM_LET(chosen, options_of(options, lissom_default_play_options()));
    return get_up(
        self, montage, ground, blend,
        {chosen.rate, chosen.start, 0, chosen.blend_out, text_of(chosen.section), text_of(chosen.slot)});
  });
}
