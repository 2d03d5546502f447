#pragma once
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
  /// The message is the parts in a row: strings, numbers and Quoted names.
  template <class... Parts>
  explicit Error(ErrorCode code, const Parts&... parts) noexcept : code_(code) {
    text_[0] = '\0';
    add(parts...);
  }
  Error(const Error& other) noexcept { *this = other; }
  Error& operator=(const Error& other) noexcept;
  ~Error() = default;

  ErrorCode code() const noexcept { return code_; }
  /// Followed by a zero byte, and valid as long as this error is.
  std::string_view message() const noexcept { return {text_, size_}; }

  template <class... Parts>
  Error& add(const Parts&... parts) noexcept {
    (append(parts), ...);
    return *this;
  }
  /// The same failure with a place before it: `in(file)` gives "file: message".
  template <class... Parts>
  Error in(const Parts&... place) const noexcept {
    return Error(code_, place..., ": ", message());
  }

 private:
  void append(std::string_view text) noexcept;
  void append(Quoted name) noexcept;
  void append(double number) noexcept;
  void append(std::integral auto number) noexcept { append_integer(static_cast<std::int64_t>(number)); }
  void append_integer(std::int64_t number) noexcept;

  static constexpr std::size_t capacity = 764;
  ErrorCode code_ = ErrorCode::none;
  std::uint16_t size_ = 0;
  char text_[capacity];
};

/// Success, or an Error.
class [[nodiscard]] Status {
 public:
  Status() noexcept {}  // Not defaulted: `return {}` would zero the whole text.
  Status(const Error& error) noexcept : error_(error) {}

  bool ok() const noexcept { return error_.code() == ErrorCode::none; }
  explicit operator bool() const noexcept { return ok(); }
  const Error& error() const noexcept { return error_; }

 private:
  Error error_;
};

/// A value, or the Error that stands in its place. Check it before taking the value.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : ok_(true), value_(std::move(value)) {}
  Result(const Error& error) noexcept : error_(error) {}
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
  const Error& error() const noexcept { return error_; }

  T& operator*() & noexcept { return value_; }
  const T& operator*() const& noexcept { return value_; }
  T&& operator*() && noexcept { return std::move(value_); }
  T* operator->() noexcept { return &value_; }
  const T* operator->() const noexcept { return &value_; }

 private:
  Error error_;
  bool ok_ = false;
  union {
    T value_;
  };
};

}  // namespace lissom
