#!/usr/bin/env bash
# The studio: its types, and a user's way through it in Chromium.
source "$(dirname "$0")/../common.sh"
source scripts/web_common.sh

need chromium
build release lissom
build_studio
"$node_bin/tsc" --project web/studio
"$node_bin/tsc" --build web/studio/test
node --test --test-reporter spec web/build/studio/test/*.test.js
