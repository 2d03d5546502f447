#!/usr/bin/env bash
# The pinned hash and snapshots from an optimised Clang build, with conda-forge's current Highway.
source "$(dirname "$0")/../platforms.sh"

need clang-19
highway=$PWD/build/highway
if [[ ! -d $highway/include/hwy ]]; then
  command -v micromamba >/dev/null || fail "this needs micromamba, to install Highway from conda-forge"
  micromamba create --quiet --yes --prefix "$highway" --channel conda-forge libhwy
fi
check_platform clang env -DCMAKE_CXX_COMPILER=clang++-19 -Dhwy_DIR="$highway/lib/cmake/hwy"
