#pragma once
// What every function of the C API does: checks its arguments, finds its objects and keeps its error.
#include <initializer_list>

#include "base/try.hpp"
#include "capi/handle_table.hpp"
#include "lissom/c/context.h"

struct lissom_context {
  explicit lissom_context(const lissom::Allocator& allocator) noexcept : handles(allocator) {}

  lissom::capi::HandleTable handles;
  lissom::Error error;
  int callback_depth = 0;  ///< Of those that characters and inspectors make.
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

/// Null for a bad handle.
template <class Handle>
ObjectOf<Handle>* lookup(const lissom_context* context, Handle handle) noexcept {
  return static_cast<ObjectOf<Handle>*>(context->handles.find(Traits<Handle>::kind, handle.id));
}

template <class Handle>
Result<ObjectOf<Handle>*> find(const lissom_context* context, Handle handle) noexcept {
  if (auto* object = lookup(context, handle)) return object;
  return context->handles.not_found(Traits<Handle>::kind, handle.id);
}

/// Gives the context what was made, and `out` its handle.
template <class Handle>
Status add(lissom_context* context, Result<ObjectOf<Handle>> made, Handle* out) noexcept {
  LISSOM_TRY(made);
  LISSOM_LET(id, context->handles.add(Traits<Handle>::kind, *std::move(made)));
  out->id = id;
  return {};
}

/// Whether a pointer was given.
struct Given {
  template <class T>
  Given(T* pointer) noexcept : is_null(pointer == nullptr) {}
  bool is_null;
};
/// The pointers without which a call cannot run.
using Needed = std::initializer_list<Given>;

/// One call in progress. It is made from the context at the call site, and so knows the function's name.
class Call {
 public:
  Call(lissom_context* context, const char* function = __builtin_FUNCTION()) noexcept
      : context_(context), function_(function) {}

  const lissom_context* context() const noexcept { return context_; }
  lissom_status check(Needed pointers) const noexcept;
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
lissom_status checked(Call call, Needed pointers, const Work& work) noexcept {
  const lissom_status status = call.check(pointers);
  return status == LISSOM_OK ? call.run(work) : status;
}

/// The same, giving `work` the handle's object.
template <class Handle, class Work>
lissom_status with(Call call, Handle handle, Needed pointers, const Work& work) noexcept {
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

/// Marks the time that is spent in the host's code.
class InCallback {
 public:
  explicit InCallback(lissom_context* context) noexcept : context_(context) { ++context_->callback_depth; }
  InCallback(const InCallback&) = delete;
  InCallback& operator=(const InCallback&) = delete;
  ~InCallback() { --context_->callback_depth; }

 private:
  lissom_context* context_;
};

/// For calls that could pull the ground from under the one that is calling back.
Status check_outside_callbacks(const lissom_context* context) noexcept;
/// `kind` is such as "bone".
Status check_index(std::string_view kind, std::uint32_t index, std::size_t count) noexcept;
/// `items` is such as "matrices". A buffer may be null if nothing is needed.
Status check_room(const void* buffer, std::size_t capacity, std::size_t needed,
                  std::string_view items) noexcept;

/// A copy of the host's options, or the defaults for null.
template <class Options>
Result<Options> options_of(const Options* given, const Options& defaults = {}) noexcept {
  if (given == nullptr) return defaults;
  for (const auto word : given->reserved) {
    if (word != 0) return Error(ErrorCode::bad_argument, "the options' `reserved` must be zero");
  }
  return *given;
}

/// The C++ enumerator with the number of a C one.
template <class Enum>
Result<Enum> enum_of(std::int32_t number, Enum last, std::string_view kind) noexcept {
  if (number >= 0 && number <= static_cast<std::int32_t>(last)) return static_cast<Enum>(number);
  return Error(ErrorCode::bad_argument, number, " is not a ", kind);
}

}  // namespace lissom::capi
