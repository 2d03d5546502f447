#pragma once
#include <utility>

#include "lissom/detail/attributes.hpp"

namespace lissom::detail {

struct Counted;
LISSOM_API void retain(const Counted* object) noexcept;
LISSOM_API void release(const Counted* object) noexcept;

/// The base of handles to immutable definitions: copies are cheap, share one object, and may be made and
/// dropped on any thread.
template <class Data>
class Shared {
 public:
  Shared() = default;
  /// Takes over one reference.
  explicit Shared(const Counted* object) noexcept : object_(object) {}
  Shared(const Shared& other) noexcept : object_(other.object_) { retain(object_); }
  Shared(Shared&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Shared() { release(object_); }

  /// False for a default-constructed handle, on which nothing else may be called.
  explicit operator bool() const noexcept { return object_ != nullptr; }
  /// The library's own view; not part of the API.
  const Data& data() const noexcept { return *static_cast<const Data*>(object_); }

 private:
  const Counted* object_ = nullptr;
};

}  // namespace lissom::detail
