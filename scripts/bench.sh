#!/usr/bin/env bash
# Builds the benchmark and passes it the arguments. Standard output is the benchmark's alone.
source "$(dirname "$0")/common.sh"

build release lissom_bench
bench=$PWD/build/release/bin/lissom_bench
cd "$caller_directory"
exec "$bench" "$@"
