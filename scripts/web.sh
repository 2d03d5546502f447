#!/usr/bin/env bash
# Builds the npm package and prints the path of its tarball; or, given `bench`, runs its benchmark.
source "$(dirname "$0")/common.sh"
source scripts/web_common.sh

case "${1:-}" in
  "")
    build_web
    pack_web
    echo "$PWD/$tarball"
    ;;
  bench)
    build_web
    "$node_bin/tsc" --build web/lissom/test >&2
    bench=$PWD/web/lissom/build/bench/mixer.js
    cd "$caller_directory"
    exec node "$bench" "${@:2}"
    ;;
  *)
    say "usage: ./dev web [bench [OPTION...]]"
    exit 2
    ;;
esac
