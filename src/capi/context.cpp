#include "lissom/c/context.h"

#include "base/names.hpp"
#include "capi/call.hpp"
#include "capi/convert.hpp"
#include "lissom/simd.hpp"

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_context_create(const lissom_context_options* options, lissom_context** out) {
  const auto chosen = options_of(options);
  if (!chosen || out == nullptr) return LISSOM_BAD_ARGUMENT;
  const lissom_allocator& host = chosen->allocator;
  if ((host.allocate == nullptr) != (host.deallocate == nullptr)) return LISSOM_BAD_ARGUMENT;
  const Result<Convention> convention = convention_of(chosen->convention);
  if (!convention) return LISSOM_BAD_ARGUMENT;

  const Allocator allocator{host.allocate, host.deallocate, host.user};
  void* memory = allocate(allocator, sizeof(lissom_context));
  if (memory == nullptr) return LISSOM_OUT_OF_MEMORY;
  *out = new (memory) lissom_context(allocator);
  (*out)->convention = *convention;
  return LISSOM_OK;
}

void lissom_context_destroy(lissom_context* context) {
  if (context == nullptr) return;
  const Allocator allocator = context->handles.allocator();
  context->~lissom_context();
  deallocate(allocator, context, sizeof(lissom_context));
}

const char* lissom_error_message(const lissom_context* context) {
  return context != nullptr ? to_c(context->error.message()) : "the context is null";
}

const char* lissom_version() { return LISSOM_VERSION_STRING; }

const char* lissom_active_simd() { return to_c(simd_name(active_simd())); }

lissom_status lissom_use_simd(lissom_context* context, const char* name) {
  return checked(context, {name}, [&]() -> Status {
    Suggestion suggestion(name);
    for (const Simd simd : all_simd) {
      if (simd_name(simd) == name) return use_simd(simd);
      suggestion.consider(simd_name(simd));
    }
    return suggestion.not_found("instruction set");
  });
}
