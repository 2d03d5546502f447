// What Emscripten's C and C++ libraries leave to its JavaScript, which these modules do without.
#include <emscripten/heap.h>
#include <wasi/api.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <ctime>

#include "host.h"

extern "C" {

size_t emscripten_get_heap_max() { return size_t{1} << 31U; }

/// By half as much again where it can, since every growth costs the host new views of the memory.
int emscripten_resize_heap(size_t size) {
  constexpr size_t page = 65536;
  const size_t have = __builtin_wasm_memory_size(0), most = emscripten_get_heap_max() / page;
  const size_t need = (size - 1) / page + 1;
  for (const size_t pages : {std::max(need, std::min(have + have / 2, most)), need}) {
    if (__builtin_wasm_memory_grow(0, pages - have) == SIZE_MAX) continue;
    host_memory_grew();
    return 1;
  }
  return 0;
}

int clock_gettime(clockid_t /*clock*/, timespec* now) {
  const auto nanoseconds = static_cast<std::int64_t>(host_milliseconds() * 1e6);
  *now = {nanoseconds / 1'000'000'000, static_cast<long>(nanoseconds % 1'000'000'000)};
  return 0;
}

char* getenv(const char* /*name*/) { return nullptr; }

/// Reached only through the locales that fmt refers to.
void _tzset_js(long* /*zone*/, int* /*daylight*/, char* /*name*/, char* /*daylight_name*/) {}

// The libraries write to standard error only on their way to `abort`.

__wasi_errno_t __wasi_fd_write(__wasi_fd_t /*file*/, const __wasi_ciovec_t* /*parts*/, size_t /*count*/,
                               __wasi_size_t* /*written*/) {
  return __WASI_ERRNO_BADF;
}

__wasi_errno_t __wasi_fd_seek(__wasi_fd_t /*file*/, __wasi_filedelta_t /*offset*/, __wasi_whence_t /*from*/,
                              __wasi_filesize_t* /*place*/) {
  return __WASI_ERRNO_BADF;
}

__wasi_errno_t __wasi_fd_close(__wasi_fd_t /*file*/) { return __WASI_ERRNO_BADF; }

// Nothing here can catch an exception. The standard library throws, or aborts, when a size is too large for
// the memory: the call then ends with JavaScript's exception. See unwinding.cpp.

void abort() { host_fail(LISSOM_OUT_OF_MEMORY, "out of memory"); }

void __cxa_throw(void* /*exception*/, void* /*type*/, void* /*destructor*/) { abort(); }

/// The library's own would bring printf with it.
void __cxa_pure_virtual() { __builtin_trap(); }

void __assert_fail(const char* condition, const char* /*file*/, int /*line*/, const char* /*function*/) {
  host_fail(LISSOM_BAD_ARGUMENT, condition);
}

}  // extern "C"

void std::__libcpp_verbose_abort(const char* /*format*/, ...) { abort(); }
