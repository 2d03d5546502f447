#pragma once
#include "lissom/graph.hpp"

namespace lissom {

/// Passes a load's messages to the host, and keeps the first error for its Result.
class Diagnostics {
 public:
  explicit Diagnostics(const Reporter& reporter = {}) noexcept : reporter_(reporter) {}

  void report(Severity severity, const Error& message) noexcept {
    if (severity == Severity::error && errors_++ == 0) first_ = message;
    if (severity == Severity::error && errors_ > most_reported) return;
    if (reporter_.report != nullptr) reporter_.report(reporter_.user, severity, message.message());
  }
  /// Reports an error and gives back the first, to return.
  const Error& fail(const Error& cause) noexcept {
    report(Severity::error, cause);
    return first_;
  }

  std::size_t errors() const noexcept { return errors_; }
  /// Finding the nearest name for each of thousands of mistakes would take long and help nobody.
  bool has_had_enough() const noexcept { return errors_ >= most_reported; }
  Status status() const noexcept { return errors_ == 0 ? Status() : first_; }

 private:
  static constexpr std::size_t most_reported = 100;

  Reporter reporter_;
  Error first_;
  std::size_t errors_ = 0;
};

}  // namespace lissom
