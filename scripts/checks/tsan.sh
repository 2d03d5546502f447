#!/usr/bin/env bash
# The tests of frames and crowds under ThreadSanitizer.
source "$(dirname "$0")/../common.sh"

need clang-19 libclang-rt-19-dev llvm-19 lld-19
build tsan frame_tests
TSAN_OPTIONS=halt_on_error=1 run_tests build/tsan --tests-regex '^frame$'
