#!/usr/bin/env bash
# The pinned hash and snapshots on 32-bit Arm, under qemu.
source "$(dirname "$0")/../platforms.sh"

need g++-arm-linux-gnueabihf qemu-user
check_platform arm32 qemu-arm --toolchain "$PWD/cmake/cross/arm32.cmake"
