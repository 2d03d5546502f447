#include "console.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "lissom/math.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace lissom::cli {
namespace {

std::size_t bar_width = 0;  // Of what is on the terminal's last line now.

void write(std::FILE* stream, std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); }

void clear_bar() {
  if (bar_width > 0) write(stderr, '\r' + std::string(std::exchange(bar_width, 0), ' ') + '\r');
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    result += byte < 0x20 || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  return result;
}

void print_line(std::string_view text) {
  clear_bar();
  write(stdout, text);
  write(stdout, "\n");
}

Status flush_output() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return {};
  return Error(ErrorCode::io, "cannot write to standard output: ", std::strerror(errno));
}

void report(std::string_view message) {
  clear_bar();
  while (!message.empty()) {
    const std::string_view line = message.substr(0, message.find('\n'));
    write(stderr, printable(line) + '\n');
    message.remove_prefix(math::min(message.size(), line.size() + 1));
  }
}

ProgressBar::~ProgressBar() { clear_bar(); }

void ProgressBar::show(double fraction) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + std::chrono::milliseconds(50);
  if (isatty(fileno(stderr)) == 0) return;
  constexpr std::size_t cells = 30, longest_label = 40;
  const double part = math::clamp(fraction, 0.0, 1.0);
  const std::string line =
      fmt::format("{:.{}} [{:<{}}] {:3.0f}%", label_, longest_label,
                  std::string(static_cast<std::size_t>(part * cells), '#'), cells, 100 * part);
  clear_bar();
  write(stderr, line);
  bar_width = line.size();
}

}  // namespace lissom::cli
