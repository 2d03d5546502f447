# macOS on Apple silicon, with Zig's Clang and the macOS headers that come with it, to compile the runtime without
# linking it. LISSOM_ZIG is Zig's prefix.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LISSOM_ZIG)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_CXX_COMPILER ${LISSOM_ZIG}/bin/zig c++)
# Without optimisation, Zig would add its sanitizer.
set(CMAKE_CXX_FLAGS_INIT "-target aarch64-macos -fno-sanitize=undefined -g0 -Wno-nullability-completeness")
find_program(CMAKE_AR llvm-ar-19 REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib-19 REQUIRED)
find_program(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool-19 REQUIRED)
