# Windows with clang-cl, to compile the runtime without linking it. Microsoft's headers cannot be installed on
# Linux, so the libc++ and MinGW headers that come with Zig stand in for them.
#
# LISSOM_ZIG is Zig's prefix, and LISSOM_ARCH is x86_64 or aarch64.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LISSOM_ZIG LISSOM_ARCH)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR ${LISSOM_ARCH})
set(CMAKE_CXX_COMPILER clang-cl-19)
set(CMAKE_CXX_COMPILER_TARGET ${LISSOM_ARCH}-pc-windows-msvc)
find_program(CMAKE_AR llvm-lib-19 REQUIRED)
find_program(CMAKE_RC_COMPILER llvm-rc-19 REQUIRED)

execute_process(COMMAND clang-19 -print-resource-dir OUTPUT_VARIABLE clang OUTPUT_STRIP_TRAILING_WHITESPACE)
set(zig ${LISSOM_ZIG}/lib/zig)
string(JOIN " " CMAKE_CXX_FLAGS_INIT
  /X /imsvc${zig}/libcxx/include /imsvc${clang}/include /imsvc${zig}/libc/include/any-windows-any
  /clang:-nobuiltininc /clang:-ffreestanding /clang:-fgnuc-version=12 -D__MINGW32__ -D__MINGW64__
  -D_LIBCPP_ABI_VERSION=1 -D_LIBCPP_ABI_NAMESPACE=__1 -D_LIBCPP_NO_VCRUNTIME -D_LIBCPP_PSTL_BACKEND_SERIAL
  -D_LIBCPP_HAS_THREADS=0 -D_LIBCPP_HAS_WIDE_CHARACTERS=0 -D_LIBCPP_DISABLE_VISIBILITY_ANNOTATIONS
  -D_LIBCPP_HAS_MONOTONIC_CLOCK=1 -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE)
