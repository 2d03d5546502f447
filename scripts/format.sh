#!/usr/bin/env bash
# Formats the C and C++ sources in place, or does what the arguments tell clang-format to.
source "$(dirname "$0")/common.sh"

need clang-format-19
sources '*.cpp' '*.hpp' '*.c' '*.h' | xargs -0 clang-format-19 "${@:--i}"
