#pragma once
// What every function of the C API does: checks its arguments, finds its objects and keeps its error.
#include <initializer_list>

#include "base/try.hpp"
#include "capi/handle_table.hpp"
#include "lissom/c/context.h"
#include "lissom/convention.hpp"

namespace lissom {
struct NodeType;
}

struct lissom_context {
  explicit lissom_context(const lissom::Allocator& allocator) noexcept : handles(allocator) {}

  lissom::capi::HandleTable handles;
  lissom::Convention convention;
  lissom::Error error;
  std::span<const lissom::NodeType> node_types;  ///< From lissom_register_node. `handles` owns them.
  int callback_depth = 0;                        ///< How many character or inspector callbacks are running.
};

namespace lissom::capi {

/// Specialised for each type of handle, from HandleOf.
template <class Handle>
struct Traits;

template <Kind K, class T>
struct HandleOf {
  static constexpr Kind kind = K;  // NOLINT(bugprone-dynamic-static-initializers): it is a constant
  using Object = T;
};

template <class Handle>
using ObjectOf = typename Traits<Handle>::Object;

/// Returns null for an invalid or stale handle.
template <class Handle>
ObjectOf<Handle>* lookup(const lissom_context* context, Handle handle) noexcept {
  return static_cast<ObjectOf<Handle>*>(context->handles.find(Traits<Handle>::kind, handle.id));
}

template <class Handle>
Result<ObjectOf<Handle>*> find(const lissom_context* context, Handle handle) noexcept {
  if (auto* object = lookup(context, handle)) return object;
  return context->handles.not_found(Traits<Handle>::kind, handle.id);
}

/// Moves the new object into the context, and writes its handle to `out`.
template <class Handle>
Status add(lissom_context* context, Result<ObjectOf<Handle>> made, Handle* out) noexcept {
  LISSOM_TRY(made);
  LISSOM_LET(id, context->handles.add(Traits<Handle>::kind, *std::move(made)));
  out->id = id;
  return {};
}

/// Records whether a pointer argument is null.
struct PointerArgument {
  template <class T>
  PointerArgument(T* pointer) noexcept : is_null(pointer == nullptr) {}
  bool is_null;
};
/// The pointer arguments that must not be null.
using RequiredPointers = std::initializer_list<PointerArgument>;

/// One call in progress. It is made from the context at the call site, and so knows the function's name.
class Call {
 public:
  Call(lissom_context* context, const char* function = __builtin_FUNCTION()) noexcept
      : context_(context), function_(function) {}

  const lissom_context* context() const noexcept { return context_; }
  lissom_status check(RequiredPointers pointers) const noexcept;
  lissom_status bad_handle(Kind kind, std::uint32_t id) const noexcept;
  lissom_status end(const Status& status) const noexcept;

  /// `work` returns a Status or nothing.
  template <class Work, class... Objects>
  lissom_status run(const Work& work, Objects&... objects) const noexcept {
    if constexpr (std::is_void_v<decltype(work(objects...))>) {
      work(objects...);
      return LISSOM_OK;
    } else {
      return end(work(objects...));
    }
  }

 private:
  lissom_context* context_;
  const char* function_;
};

/// Runs `work` if there is a context and none of the pointers is null.
template <class Work>
lissom_status checked(Call call, RequiredPointers pointers, const Work& work) noexcept {
  const lissom_status status = call.check(pointers);
  return status == LISSOM_OK ? call.run(work) : status;
}

/// Checks the arguments as `checked` does, and calls `work` with the handle's object.
template <class Handle, class Work>
lissom_status with(Call call, Handle handle, RequiredPointers pointers, const Work& work) noexcept {
  if (const lissom_status status = call.check(pointers); status != LISSOM_OK) return status;
  auto* object = lookup(call.context(), handle);
  return object != nullptr ? call.run(work, *object) : call.bad_handle(Traits<Handle>::kind, handle.id);
}

template <class Handle, class Work>
lissom_status with(Call call, Handle handle, const Work& work) noexcept {
  return with(call, handle, {}, work);
}

template <class Handle>
lissom_status destroy(lissom_context* context, Handle handle,
                      const char* function = __builtin_FUNCTION()) noexcept {
  return with({context, function}, handle, [&](const auto&) { context->handles.remove(handle.id); });
}

/// A scope guard that marks the context as being inside one of the host's callbacks.
class InCallback {
 public:
  explicit InCallback(lissom_context* context) noexcept : context_(context) { ++context_->callback_depth; }
  InCallback(const InCallback&) = delete;
  InCallback& operator=(const InCallback&) = delete;
  ~InCallback() { --context_->callback_depth; }

 private:
  lissom_context* context_;
};

/// Fails inside a callback. It guards calls that could destroy or change an object that the outer call is
/// using.
Status check_outside_callbacks(const lissom_context* context) noexcept;
/// Fails unless `index` is below `count`. `kind` names the item in the message, as in "bone".
Status check_index(std::string_view kind, std::uint32_t index, std::size_t count) noexcept;
/// Fails if the buffer is too small. `items` names its contents in the message, as in "matrices". The buffer
/// may be null if `needed` is 0.
Status check_capacity(const void* buffer, std::size_t capacity, std::size_t needed,
                      std::string_view items) noexcept;

/// Null is lissom's own. Fails as check_convention does.
Result<Convention> convention_of(const lissom_convention* given) noexcept;

/// Returns a copy of the host's options, or the defaults if `given` is null.
template <class Options>
Result<Options> options_of(const Options* given, const Options& defaults = {}) noexcept {
  if (given == nullptr) return defaults;
  for (const auto word : given->reserved) {
    if (word != 0) return Error(ErrorCode::bad_argument, "the options' `reserved` must be zero");
  }
  return *given;
}

/// Converts a C enumerator to the C++ one with the same value, checking its range.
template <class Enum>
Result<Enum> enum_of(std::int32_t number, Enum last, std::string_view kind) noexcept {
  if (number >= 0 && number <= static_cast<std::int32_t>(last)) return static_cast<Enum>(number);
  return Error(ErrorCode::bad_argument, number, " is not a ", kind);
}

}  // namespace lissom::capi
