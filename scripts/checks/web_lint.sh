#!/usr/bin/env bash
# Prettier, tsc --strict and ESLint on web/ and the three.js example; clang-tidy on web/native.
source "$(dirname "$0")/../common.sh"
source scripts/web_common.sh

need clang-tidy-19
build_web
"$node_bin/tsc" --build web/lissom/test
npm run --silent --prefix web lint
clang-tidy-19 --quiet -p build/wasm --extra-arg=--target=wasm32-unknown-emscripten \
  --extra-arg="--sysroot=$emscripten_root/cache/sysroot" --extra-arg=-iwithsysroot/include/compat web/native/*.cpp
