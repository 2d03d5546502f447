#include "capi/call.hpp"

namespace lissom::capi {

static_assert(static_cast<int>(ErrorCode::io) == LISSOM_IO);

lissom_status Call::check(RequiredPointers pointers) const noexcept {
  if (context_ == nullptr) return LISSOM_BAD_ARGUMENT;
  for (const PointerArgument pointer : pointers) {
    if (pointer.is_null) return end(Error(ErrorCode::bad_argument, "a pointer is null"));
  }
  return LISSOM_OK;
}

lissom_status Call::bad_handle(Kind kind, std::uint32_t id) const noexcept {
  return end(context_->handles.not_found(kind, id));
}

lissom_status Call::end(const Status& status) const noexcept {
  if (status) return LISSOM_OK;
  // An error in a file already names the file. An error in the calling program gets the name of the call.
  const Error& error = status.error();
  context_->error = error.code() == ErrorCode::bad_argument ? error.in(function_) : error;
  return static_cast<lissom_status>(error.code());
}

Status check_outside_callbacks(const lissom_context* context) noexcept {
  if (context->callback_depth == 0) return {};
  return Error(ErrorCode::bad_argument, "it may not be called from a callback");
}

Status check_index(std::string_view kind, std::uint32_t index, std::size_t count) noexcept {
  if (index < count) return {};
  return Error(ErrorCode::bad_argument, "no ", kind, " ", index, "; there are ", count);
}

Status check_capacity(const void* buffer, std::size_t capacity, std::size_t needed,
                      std::string_view items) noexcept {
  if (capacity < needed)
    return Error(ErrorCode::bad_argument, "the buffer holds ", capacity, " ", items, ", and must hold ",
                 needed);
  if (buffer == nullptr && needed > 0)
    return Error(ErrorCode::bad_argument, "the buffer for ", items, " is null");
  return {};
}

}  // namespace lissom::capi
