#!/usr/bin/env bash
# The library's check of its own arithmetic names the fault in each of several wrong builds.
source "$(dirname "$0")/../common.sh"

need clang-19
build release lissom_runtime

# expect MESSAGE COMPILER FLAG...: the check's own file, compiled so, takes the place of the library's.
expect() {
  local said
  "$2" -std=c++20 -O2 -ffp-contract=off "${@:3}" -Iinclude -Isrc -c src/pose/arithmetic.cpp -o build/arithmetic.o
  c++ -std=c++20 -Iinclude tests/platforms/arithmetic.cpp build/arithmetic.o build/release/src/liblissom_runtime.a \
    -o build/arithmetic
  said=$(build/arithmetic)
  [[ $said == *"$1"* ]] || fail "with ${*:2}, the check should say \"$1\", but says: $said"
}

expect exact c++
expect "this build of lissom" c++ -ffast-math
expect "all numbers are finite" clang++-19 -ffinite-math-only -w
expect reciprocals clang++-19 -freciprocal-math
if [[ $(uname -m) != x86_64 ]] || grep -qw fma /proc/cpuinfo; then
  expect "fuses multiplies and adds" c++ -ffp-contract=fast
  expect "fuses multiplies and adds" clang++-19 -ffp-contract=on
fi
