#!/usr/bin/env bash
# Runs the tests, and compares `lissom pose` with the reference poses where those are present.
source "$(dirname "$0")/common.sh"

need python3
build release
run_tests build/release "$@"

check_poses=../shared/tools/check_poses.py
if [[ $# -gt 0 ]]; then
  say "skipped the reference poses: ctest's options were given"
elif [[ -f $check_poses ]]; then
  for mode in "" --compressed; do
    say "reference poses $mode"
    "$python" "$check_poses" "$program" ${mode:+"$mode"} | grep -v '^ok '
  done
else
  say "skipped the reference poses: there is no $check_poses"
fi
