#pragma once
// Results go to standard output; errors, warnings and progress to standard error.
#include <chrono>
#include <string>
#include <string_view>

#include "lissom/result.hpp"

namespace lissom::cli {

/// With control characters spelt out, so that a name from a file cannot drive the terminal.
std::string printable(std::string_view text);

/// One line of the result.
void print_line(std::string_view text);
/// Fails if any of the result could not be written.
Status flush_output();
/// An error or a warning, of one line or several.
void report(std::string_view message);

/// A bar that appears once work has gone on for a while, and only on a terminal. It leaves no trace.
class ProgressBar {
 public:
  explicit ProgressBar(std::string_view label) : label_(printable(label)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double fraction);

 private:
  std::string label_;
  std::chrono::steady_clock::time_point next_ =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
};

}  // namespace lissom::cli
