#!/usr/bin/env bash
# The studio: its types, a user's way through an installed copy in Chromium, and the main path in Firefox.
source "$(dirname "$0")/../common.sh"
source scripts/web_common.sh

need chromium firefox-esr xvfb xauth libgl1 libegl1 libgl1-mesa-dri
build release lissom lissom_runtime_shared lissom_authoring_shared
build_studio
"$node_bin/tsc" --project web/studio
"$node_bin/tsc" --build web/studio/test

prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
cmake --install build/release --prefix "$prefix" >/dev/null
LISSOM=$prefix/bin/lissom node --test --test-reporter spec web/build/studio/test/*.test.js
xvfb-run --auto-servernum --server-args "-screen 0 1600x1000x24" \
  node --test --test-reporter spec web/build/studio/test/firefox.js
