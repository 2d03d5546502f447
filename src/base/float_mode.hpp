#pragma once
#include <cstdint>

// Arm64EC comes first, as it also defines the macros of x86-64.
#if defined(_MSC_VER) && (defined(_M_ARM64) || defined(_M_ARM64EC))
#include <intrin.h>
#define LISSOM_WINDOWS_ARM_FLOAT_MODE
#elif defined(__SSE2__) && !defined(__EMSCRIPTEN__) || defined(_M_X64) || \
    defined(_M_IX86_FP) && _M_IX86_FP >= 2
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
#elif defined(LISSOM_WINDOWS_ARM_FLOAT_MODE)
  static constexpr int fpcr = 0x5A20;  // The SDK's ARM64_FPCR, which clang-cl's headers lack.
  static std::uint64_t read() noexcept { return static_cast<std::uint64_t>(_ReadStatusReg(fpcr)); }
  static void write(std::uint64_t mode) noexcept { _WriteStatusReg(fpcr, static_cast<std::int64_t>(mode)); }
  static std::uint64_t standard(std::uint64_t /*mode*/) noexcept { return 0; }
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
#elif defined(__arm__) && defined(__ARM_FP)
  static std::uint64_t read() noexcept {
    std::uint32_t mode = 0;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) noexcept {
    __asm__ volatile("vmsr fpscr, %0" : : "r"(static_cast<std::uint32_t>(mode)) : "memory");
  }
  /// FPSCR also holds the flags of comparisons and exceptions, which are left as they are.
  static std::uint64_t standard(std::uint64_t mode) noexcept { return mode & 0xF800009F; }
#else
  static std::uint64_t read() noexcept { return 0; }
  static void write(std::uint64_t /*mode*/) noexcept {}
  static std::uint64_t standard(std::uint64_t mode) noexcept { return mode; }
#endif

  std::uint64_t host_;
};

}  // namespace lissom
