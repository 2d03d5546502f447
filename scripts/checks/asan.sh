#!/usr/bin/env bash
# All tests under AddressSanitizer and UndefinedBehaviorSanitizer.
source "$(dirname "$0")/../common.sh"

need clang-19 libclang-rt-19-dev llvm-19 lld-19
build asan
UBSAN_OPTIONS=print_stacktrace=1 run_tests build/asan
