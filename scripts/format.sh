#!/usr/bin/env bash
# Formats the C and C++ sources in place, or does what the arguments tell clang-format to.
source "$(dirname "$0")/common.sh"

need clang-format-19
# The files of a release never change, even if the style does.
sources '*.cpp' '*.hpp' '*.c' '*.h' | grep -zv '^./tests/compat/[0-9]' | xargs -0 clang-format-19 "${@:--i}"
