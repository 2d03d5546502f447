#include "lissom/c/crowd.h"

#include "capi/objects.hpp"

namespace lissom::capi {
namespace {

/// Runs `work` as `with` does, but fails inside a callback.
template <class Work>
lissom_status outside_callbacks(Call call, lissom_crowd crowd, const Work& work) {
  return with(call, crowd, [&](CrowdObject& self) -> Status {
    LISSOM_TRY(check_outside_callbacks(call.context()));
    return work(self);
  });
}

/// Spawns every character, or none if one fails.
Status spawn(lissom_context* context, lissom_crowd crowd, const Graph& graph, CharacterOptions options,
             std::span<lissom_character> out) {
  for (std::size_t made = 0; made < out.size(); ++made, ++options.seed) {
    const Status status =
        add_character(context, lookup(context, crowd)->spawn(graph, options), crowd, &out[made]);
    if (status) continue;
    while (made > 0) context->handles.remove(std::exchange(out[--made].id, 0));
    return status;
  }
  return {};
}

}  // namespace

Status check_between_frames(const lissom_context* context, lissom_crowd crowd) noexcept {
  LISSOM_TRY(check_outside_callbacks(context));
  const CrowdObject* found = lookup(context, crowd);
  if (found == nullptr || !found->frame_open) return {};
  return Error(ErrorCode::bad_argument, "the crowd has a frame open; call lissom_crowd_finish first");
}

}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_crowd_create(lissom_context* context, const lissom_crowd_options* options,
                                  lissom_crowd* out) {
  return checked(context, {out}, [&]() -> Status {
    LISSOM_LET(chosen, options_of(options));
    const lissom_parallel_for& host = chosen.parallel_for;
    const ParallelFor parallel_for{host.run, host.user, math::max<std::size_t>(host.workers, 1)};
    LISSOM_LET(crowd, Crowd::create({parallel_for, context->handles.allocator(), context->convention}));
    return add(context, CrowdObject{std::move(crowd)}, out);
  });
}

lissom_status lissom_crowd_destroy(lissom_context* context, lissom_crowd crowd) {
  return with(context, crowd, [&](const Crowd&) -> Status {
    LISSOM_TRY(check_between_frames(context, crowd));
    context->handles.remove(crowd.id);
    return {};
  });
}

lissom_status lissom_crowd_spawn(lissom_context* context, lissom_crowd crowd, lissom_graph graph,
                                 const lissom_character_options* options, lissom_character* out,
                                 size_t count) {
  return outside_callbacks(context, crowd, [&](const Crowd&) -> Status {
    LISSOM_TRY(check_capacity(out, count, count, "characters"));
    LISSOM_LET(definition, find(context, graph));
    LISSOM_LET(converted, from_c(options));
    return spawn(context, crowd, *definition, converted, {out, count});
  });
}

lissom_status lissom_crowd_size(lissom_context* context, lissom_crowd crowd, size_t* size) {
  return with(context, crowd, {size}, [&](const Crowd& self) { *size = self.size(); });
}

lissom_status lissom_crowd_set_budget(lissom_context* context, lissom_crowd crowd,
                                      const lissom_budget* budget) {
  return with(context, crowd, [&](Crowd& self) -> Status {
    LISSOM_LET(chosen, options_of(budget));
    Budget converted{chosen.milliseconds};
    if (chosen.slowest != 0) converted.slowest = chosen.slowest;
    if (chosen.interpolate_up_to != 0) converted.interpolate_up_to = chosen.interpolate_up_to;
    return self.set_budget(converted);
  });
}

lissom_status lissom_crowd_set_world(lissom_context* context, lissom_crowd crowd,
                                     const lissom_world_collider* colliders, size_t count) {
  return with(context, crowd, {count > 0 ? static_cast<const void*>(colliders) : &count},
              [&](Crowd& self) { return self.set_world(colliders_of(colliders, count)); });
}

lissom_status lissom_crowd_tick(lissom_context* context, lissom_crowd crowd, float dt,
                                lissom_frame_flags flags) {
  return outside_callbacks(context, crowd, [&](Crowd& self) -> Status {
    LISSOM_LET(options, frame_options_of(flags));
    return self.tick(dt, options);
  });
}

lissom_status lissom_crowd_begin(lissom_context* context, lissom_crowd crowd, float dt,
                                 lissom_frame_flags flags) {
  return outside_callbacks(context, crowd, [&](CrowdObject& self) -> Status {
    LISSOM_LET(options, frame_options_of(flags));
    LISSOM_TRY(self.begin(dt, options));
    self.frame_open = true;
    return {};
  });
}

lissom_status lissom_crowd_update(lissom_context* context, lissom_crowd crowd) {
  return outside_callbacks(context, crowd, [](Crowd& self) { return self.update(); });
}

lissom_status lissom_crowd_evaluate_to_barrier(lissom_context* context, lissom_crowd crowd) {
  return outside_callbacks(context, crowd, [](Crowd& self) { return self.evaluate_to_barrier(); });
}

// This call may run concurrently with the context's own thread, so it reads only its own slot and writes
// nothing there.
lissom_status lissom_crowd_evaluate(lissom_context* context, lissom_crowd crowd) {
  Crowd* self = context != nullptr ? lookup(context, crowd) : nullptr;
  return self != nullptr ? static_cast<lissom_status>(self->evaluate().error().code()) : LISSOM_BAD_ARGUMENT;
}

lissom_status lissom_crowd_finish(lissom_context* context, lissom_crowd crowd) {
  return outside_callbacks(context, crowd, [](CrowdObject& self) -> Status {
    LISSOM_TRY(self.finish());
    self.frame_open = false;
    return {};
  });
}
