// A character's lifecycle: creation, frames, callbacks, snapshots and reloading.
#include "lissom/c/character.h"

#include "capi/objects.hpp"

namespace lissom::capi {
namespace {

static_assert(static_cast<int>(InstanceKind::post_process) == LISSOM_INSTANCE_POST_PROCESS);
static_assert(static_cast<int>(EventPhase::end) == LISSOM_EVENT_END);

void call_update(void* user, Character& /*character*/, InstanceKind kind, std::string_view instance,
                 float dt) {
  const auto& self = *static_cast<const CharacterObject*>(user);
  const InCallback scope(self.context);
  if (self.callbacks.update == nullptr) return;
  self.callbacks.update(self.callbacks.user, self.handle, static_cast<lissom_instance_kind>(kind),
                        NullTerminated(instance).c_str(), dt);
}

void call_event(void* user, Character& /*character*/, const Event& event) {
  const auto& self = *static_cast<const CharacterObject*>(user);
  const InCallback scope(self.context);
  const lissom_event converted = to_c(event, self.handle);
  if (self.callbacks.event != nullptr) self.callbacks.event(self.callbacks.user, &converted);
}

/// Runs `work` as `with` does, but fails unless the character is between frames.
template <class Work>
lissom_status between_frames(Call call, lissom_character character, RequiredPointers pointers,
                             const Work& work) {
  return with(call, character, pointers, [&](CharacterObject& self) -> Status {
    LISSOM_TRY(check_between_frames(self.context, self.crowd));
    return work(self);
  });
}

}  // namespace

Result<CharacterOptions> from_c(const lissom_character_options* given) noexcept {
  LISSOM_LET(chosen, options_of(given));
  CharacterOptions options{.seed = chosen.seed,
                           .local_pose = chosen.local_pose,
                           .trace = chosen.trace,
                           .immediate_update = chosen.immediate_update,
                           .apply_root_motion = chosen.apply_root_motion};
  options.max_events = chosen.max_events;
  return options;
}

Result<FrameOptions> frame_options_of(lissom_frame_flags flags) noexcept {
  if (flags > (LISSOM_FRAME_NO_POSES | LISSOM_FRAME_REPLAYED))
    return Error(ErrorCode::bad_argument, "unknown frame flags: ", flags);
  return FrameOptions{.poses = (flags & LISSOM_FRAME_NO_POSES) == 0,
                      .replayed = (flags & LISSOM_FRAME_REPLAYED) != 0};
}

Status add_character(lissom_context* context, Result<Character> made, lissom_crowd crowd,
                     lissom_character* out) noexcept {
  LISSOM_TRY(made);
  LISSOM_TRY(add(context, CharacterObject{*std::move(made), context, {}, crowd}, out));
  lookup(context, *out)->handle = *out;
  return {};
}

lissom_event to_c(const Event& event, lissom_character character) noexcept {
  return {to_c(event.name),
          to_c(event.source),
          to_c(event.detail),
          character,
          event.weight,
          event.time,
          static_cast<lissom_event_phase>(event.phase),
          event.replayed,
          event.play,
          event.value,
          to_c(event.text)};
}

}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_character_create(lissom_context* context, lissom_graph graph,
                                      const lissom_character_options* options, lissom_character* out) {
  return with(context, graph, {out}, [&](const Graph& definition) -> Status {
    LISSOM_TRY(check_outside_callbacks(context));
    LISSOM_LET(converted, from_c(options));
    return add_character(context, Character::create(definition, converted, context->handles.allocator()), {},
                         out);
  });
}

lissom_status lissom_character_destroy(lissom_context* context, lissom_character character) {
  return between_frames(context, character, {}, [&](const Character&) {
    context->handles.remove(character.id);
    return Status();
  });
}

lissom_status lissom_character_graph(lissom_context* context, lissom_character character, lissom_graph* out) {
  return with(context, character, {out},
              [&](const Character& self) { return add(context, self.graph(), out); });
}

lissom_status lissom_character_set_callbacks(lissom_context* context, lissom_character character,
                                             const lissom_character_callbacks* callbacks) {
  return with(context, character, [&](CharacterObject& self) -> Status {
    LISSOM_LET(chosen, options_of(callbacks));
    self.callbacks = chosen;
    self.set_callbacks({chosen.update != nullptr ? call_update : nullptr,
                        chosen.event != nullptr ? call_event : nullptr, &self});
    return {};
  });
}

lissom_status lissom_character_tick(lissom_context* context, lissom_character character, float dt,
                                    lissom_frame_flags flags) {
  return between_frames(context, character, {}, [&](Character& self) -> Status {
    LISSOM_LET(options, frame_options_of(flags));
    return self.tick(dt, options);
  });
}

lissom_status lissom_character_compute_pose(lissom_context* context, lissom_character character) {
  return between_frames(context, character, {}, [](Character& self) { return self.compute_pose(); });
}

lissom_status lissom_character_snapshot_size(lissom_context* context, lissom_character character,
                                             size_t* size) {
  return with(context, character, {size}, [&](const Character& self) { *size = self.snapshot_size(); });
}

lissom_status lissom_character_save(lissom_context* context, lissom_character character, void* snapshot,
                                    size_t capacity) {
  return with(context, character, [&](const Character& self) -> Status {
    LISSOM_TRY(check_capacity(snapshot, capacity, self.snapshot_size(), "bytes"));
    return self.save({static_cast<std::byte*>(snapshot), self.snapshot_size()});
  });
}

lissom_status lissom_character_restore(lissom_context* context, lissom_character character,
                                       const void* snapshot, size_t size) {
  return between_frames(context, character, {snapshot},
                        [&](Character& self) { return self.restore(bytes_of(snapshot, size)); });
}

lissom_status lissom_character_restore_blended(lissom_context* context, lissom_character character,
                                               const void* snapshot, size_t size, float blend) {
  return between_frames(context, character, {snapshot},
                        [&](Character& self) { return self.restore(bytes_of(snapshot, size), blend); });
}

lissom_status lissom_character_snapshot_pose(lissom_context* context, lissom_character character,
                                             const char* input) {
  return between_frames(context, character, {input},
                        [&](Character& self) { return self.snapshot_pose(input); });
}

lissom_status lissom_character_reload(lissom_context* context, lissom_character character,
                                      lissom_graph graph) {
  return between_frames(context, character, {}, [&](Character& self) -> Status {
    LISSOM_LET(definition, find(context, graph));
    return self.reload(*definition);
  });
}

lissom_status lissom_character_link(lissom_context* context, lissom_character character, const char* node,
                                    lissom_graph linked) {
  return between_frames(context, character, {node}, [&](Character& self) -> Status {
    LISSOM_LET(definition, find(context, linked));
    return self.link(node, *definition);
  });
}

lissom_status lissom_character_attach(lissom_context* context, lissom_character character,
                                      lissom_clip_set clips) {
  return between_frames(context, character, {}, [&](Character& self) -> Status {
    LISSOM_LET(set, find(context, clips));
    return self.attach(*set);
  });
}

lissom_status lissom_character_detach(lissom_context* context, lissom_character character,
                                      lissom_clip_set clips) {
  return between_frames(context, character, {}, [&](Character& self) -> Status {
    LISSOM_LET(set, find(context, clips));
    return self.detach(*set);
  });
}
