#!/usr/bin/env bash
# The demo, and every reference model's starter graph, bake to files that the Khronos validator passes.
source "$(dirname "$0")/../common.sh"

command -v npm >/dev/null || need nodejs npm
build release lissom
npm ci --prefix tools/validate --no-audit --no-fund --ignore-scripts >&2

out=build/bake
rm -rf "$out"
mkdir -p "$out"
"$program" bake demo/hero.json --script demo/script.json --seconds 12 -o "$out/demo.glb"

if [[ -d ../shared/data ]]; then
  echo '{"path": [{"at": 0, "position": [0, 0, 0]}, {"at": 0.5, "position": [0, 0, 1], "yaw": 90}]}' >"$out/turn.json"
  while IFS= read -r -d '' model; do
    name=$out/$(basename "$model")
    if ! { "$program" new "$model" -o "$name.json" &&
      "$program" bake "$name.json" --script "$out/turn.json" --seconds 0.5 -o "$name.glb"; } 2>"$out/log"; then
      fail "$(cat "$out/log")"
    fi
  done < <(find ../shared/data \( -name '*.gltf' -o -name '*.glb' -o -name '*.vrm' -o -name '*.fbx' -o -name '*.bvh' \) -print0)
else
  say "skipped the reference models: there is no ../shared/data"
fi
node tools/validate/validate.js "$out"/*.glb
