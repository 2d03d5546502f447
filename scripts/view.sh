#!/usr/bin/env bash
# Builds the studio, and opens a file in it: by default the demo. With --build, it only builds.
source "$(dirname "$0")/common.sh"
source scripts/web_common.sh

build release lissom
build_studio
[[ "$*" != --build ]] || exit 0
[[ $# -gt 0 && $1 != -* ]] || set -- "$PWD/demo/hero.json" "$@"
program=$PWD/$program
cd "$caller_directory"
exec "$program" view "$@"
