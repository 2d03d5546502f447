#!/usr/bin/env bash
# The pinned hashes (test suites named *Determinism*) on Arm NEON, under qemu.
source "$(dirname "$0")/../common.sh"

need "${build_packages[@]}" googletest g++-aarch64-linux-gnu qemu-user
cmake -S cmake/cross -B build/arm -G Ninja --toolchain "$PWD/cmake/cross/aarch64.cmake" >/dev/null
cmake --build build/arm --parallel "$jobs"
run_tests build/arm --verbose
