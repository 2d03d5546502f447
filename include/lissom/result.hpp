#pragma once
#include "lissom/detail/push_macros.hpp"

#include <concepts>
#include <cstdint>
#include <new>
#include <string_view>
#include <utility>

#include "lissom/detail/attributes.hpp"

namespace lissom {

enum class ErrorCode : std::uint8_t {
  none,
  bad_input,      ///< A file, graph, pack or snapshot is malformed.
  bad_argument,   ///< A call was given something that it cannot use, or came at the wrong time.
  not_found,      ///< No such name or file.
  unsupported,    ///< Well formed, but of a kind or version that is not read.
  over_limit,     ///< Past one of the limits in docs/limits.md.
  out_of_memory,  ///< The allocator refused.
  io,             ///< Reading or writing failed.
};

/// A user's text inside a message: in quotes, with control characters escaped, and cut short if long.
struct Quoted {
  std::string_view text;
};

/// A failure and its message. It owns its text and never allocates; a very long message is cut.
class LISSOM_API Error {
 public:
  Error() noexcept { text_[0] = '\0'; }
  /// The message is the concatenation of the parts: strings, numbers and Quoted names.
  template <class... Parts>
  explicit Error(ErrorCode code, const Parts&... parts) noexcept : code_(code) {
    text_[0] = '\0';
    add(parts...);
  }
  Error(const Error& other) noexcept { *this = other; }
  Error& operator=(const Error& other) noexcept;
  ~Error() = default;

  ErrorCode code() const noexcept { return code_; }
  /// The text is null-terminated, and is valid as long as this error is.
  std::string_view message() const noexcept { return {text_, size_}; }

  template <class... Parts>
  Error& add(const Parts&... parts) noexcept {
    (append(parts), ...);
    return *this;
  }
  /// Returns the same failure with a location before its message: `in(file)` gives "file: message".
  template <class... Parts>
  Error in(const Parts&... place) const noexcept {
    return Error(code_, place..., ": ", message());
  }

 private:
  void append(std::string_view text) noexcept;
  void append(const char* text) noexcept;
  void append(Quoted name) noexcept;
  void append(double number) noexcept;
  void append(std::integral auto number) noexcept { append_integer(static_cast<std::int64_t>(number)); }
  void append_integer(std::int64_t number) noexcept;

  static constexpr std::size_t capacity = 764;
  ErrorCode code_ = ErrorCode::none;
  std::uint16_t size_ = 0;
  char text_[capacity];
};

namespace detail {

/// A reference-counted copy of an Error on the C++ heap, or null. Moving copies, so that a failure that was
/// moved from still has its error.
class LISSOM_API SharedError {
 public:
  SharedError() = default;
  explicit SharedError(const Error& error) noexcept : block_(make(error)) {}
  SharedError(const SharedError& other) noexcept : block_(other.block_) {
    if (block_ != nullptr) retain(block_);
  }
  SharedError& operator=(SharedError other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~SharedError() {
    if (block_ != nullptr) release(block_);
  }

  bool empty() const noexcept { return block_ == nullptr; }
  /// Null gives an Error with no code and no message.
  const Error& get() const noexcept { return error_of(block_); }

 private:
  struct Block;
  static Block* make(const Error& error) noexcept;
  static void retain(Block* block) noexcept;
  static void release(Block* block) noexcept;
  static const Error& error_of(const Block* block) noexcept;

  Block* block_ = nullptr;
};

/// Prints the error of a Result whose value was taken, and aborts.
[[noreturn]] LISSOM_API void abort_without_value(const Error& error) noexcept;

}  // namespace detail

/// Success, or an Error. It is the size of a pointer, and only a failure allocates. If the C++ heap refuses,
/// the failure keeps its code and gets a fixed message.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(const Error& error) noexcept
      : error_(error.code() == ErrorCode::none ? detail::SharedError() : detail::SharedError(error)) {}

  bool ok() const noexcept { return error_.empty(); }
  explicit operator bool() const noexcept { return ok(); }
  /// A success gives ErrorCode::none and an empty message. Valid until this is destroyed or assigned to.
  const Error& error() const noexcept { return error_.get(); }

 private:
  detail::SharedError error_;
};

/// Another name for Status, for code in which Xlib defines `Status` as a macro.
using VoidResult = Status;

/// A value, or an Error that is stored as in a Status. Taking the value of a failure prints the error and
/// aborts, in every build.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(const Error& error) noexcept : error_(error), ok_(false) {}
  Result(Result&& other) noexcept : error_(other.error_), ok_(other.ok_) {
    if (ok_) new (&value_) T(std::move(other.value_));
  }
  Result& operator=(Result&& other) noexcept {
    if (this != &other) {
      this->~Result();
      new (this) Result(std::move(other));
    }
    return *this;
  }
  ~Result() {
    if (ok_) value_.~T();
  }

  bool ok() const noexcept { return ok_; }
  explicit operator bool() const noexcept { return ok_; }
  /// A success gives ErrorCode::none and an empty message. Valid until this is destroyed or assigned to.
  const Error& error() const noexcept { return error_.get(); }

  T& operator*() & noexcept { return *operator->(); }
  const T& operator*() const& noexcept { return *operator->(); }
  T&& operator*() && noexcept { return std::move(*operator->()); }
  T* operator->() noexcept {
    assert_ok();
    return &value_;
  }
  const T* operator->() const noexcept {
    assert_ok();
    return &value_;
  }

 private:
  void assert_ok() const noexcept {
    if (!ok_) detail::abort_without_value(error());
  }

  detail::SharedError error_;
  bool ok_ = true;
  union {
    T value_;
  };
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
