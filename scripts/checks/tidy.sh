#!/usr/bin/env bash
# clang-tidy on every C++ file that the build compiles, tests included. Clean results are cached.
source "$(dirname "$0")/../common.sh"

need python3 clang-tidy-19 clang-tools-19
configure tidy
nice -n 19 "$python" -m tools.lint.tidy --jobs "$jobs"
