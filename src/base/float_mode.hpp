#pragma once
#include <cstdint>

#if defined(__SSE2__) && !defined(__EMSCRIPTEN__) || defined(_M_X64)
#include <xmmintrin.h>
#define LISSOM_X86_FLOAT_MODE
#endif

namespace lissom {

/// For its lifetime, this thread rounds to nearest, keeps denormals and traps nothing, whatever the host has
/// set. WebAssembly has no other floating-point mode, so this is the only one that gives the same bits
/// everywhere.
class StandardFloatMode {
 public:
  StandardFloatMode() noexcept : host_(read()) {
    if (standard(host_) != host_) write(standard(host_));
  }
  ~StandardFloatMode() {
    if (standard(host_) != host_) write(host_);
  }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

 private:
#if defined(LISSOM_X86_FLOAT_MODE)
  static std::uint64_t read() noexcept { return _mm_getcsr(); }
  static void write(std::uint64_t mode) noexcept { _mm_setcsr(static_cast<unsigned>(mode)); }
  static std::uint64_t standard(std::uint64_t mode) noexcept { return (mode & 0x3F) | 0x1F80; }
#elif defined(__aarch64__)
  static std::uint64_t read() noexcept {
    std::uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) noexcept {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
  }
  static std::uint64_t standard(std::uint64_t /*mode*/) noexcept { return 0; }
#else
  static std::uint64_t read() noexcept { return 0; }
  static void write(std::uint64_t /*mode*/) noexcept {}
  static std::uint64_t standard(std::uint64_t mode) noexcept { return mode; }
#endif

  std::uint64_t host_;
};

}  // namespace lissom
