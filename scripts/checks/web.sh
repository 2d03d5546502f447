#!/usr/bin/env bash
# The npm package: the pinned hash, packs and snapshots in WebAssembly, and the tarball in Node and Chromium.
source "$(dirname "$0")/../common.sh"
source scripts/web_common.sh

need chromium
build release lissom replay
build_web
pack_web
"$node_bin/tsc" --build web/lissom/test
node --test --test-reporter spec --test-concurrency "$jobs" web/lissom/build/test/*.test.js
# Too short to time, but it checks that both sides compute the same poses.
node web/lissom/build/bench/mixer.js --characters 20 --frames 5 >/dev/null
