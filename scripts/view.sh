#!/usr/bin/env bash
# Builds the studio and opens a file in it, by default the demo. --build only builds; --pictures retakes the manual's.
source "$(dirname "$0")/common.sh"
source scripts/web_common.sh

take_pictures() {
  local frames=build/studio-frames
  need chromium "${picture_packages[@]}"
  rm -rf "$frames"
  "$node_bin/tsc" --build web/studio/test
  node web/build/studio/test/pictures.js docs/images/studio.png "$frames"
  "$python" -m tools.animate docs/images/demo.webp "$frames"/*.png
}

build release lissom
build_studio
case "$*" in
  --build) ;;
  --pictures) take_pictures ;;
  *)
    [[ $# -gt 0 && $1 != -* ]] || set -- "$PWD/demo/hero.json" "$@"
    program=$PWD/$program
    cd "$caller_directory"
    exec "$program" view "$@"
    ;;
esac
