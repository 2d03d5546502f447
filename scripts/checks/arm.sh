#!/usr/bin/env bash
# The pinned hash and snapshots on Arm NEON, under qemu.
source "$(dirname "$0")/../platforms.sh"

need g++-aarch64-linux-gnu qemu-user
check_platform arm qemu-aarch64 --toolchain "$PWD/cmake/cross/aarch64.cmake"
