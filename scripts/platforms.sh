# shellcheck shell=bash disable=SC2034  # the variables are for the scripts that source this one
# What the checks of other compilers and platforms share; see docs/determinism.md.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

graph=tests/data/every_node.json
script=tests/data/every_node.script.json
pinned=tests/platforms/hash.txt
reference=build/platforms

# check_platform NAME RUNNER CMAKE_OPTION...: builds tests/platforms/ and compares it with the release build.
# RUNNER is the command that runs its programs.
check_platform() {
  local folder=build/$1 runner=$2 pack=$reference/every_node.lissom
  build release lissom replay
  mkdir -p "$reference"
  "$program" pack "$graph" -o "$pack"
  "$program" pack demo/hero.json -o "$reference/hero.lissom"
  build/release/bin/replay "$pack" "$script" --save "$reference/snapshot" >/dev/null 2>&1 || fail "replay fails here"

  cmake -S tests/platforms -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
    -DCMAKE_CXX_FLAGS_DEBUG=-O0 "${@:3}" >/dev/null
  cmake --build "$folder" --parallel "$jobs"

  "$runner" "$folder"/bin/replay* "$pack" "$script" --expect "$(<"$pinned")" \
    --resume "$reference/snapshot" --save "$folder/snapshot"
  cmp "$reference/snapshot" "$folder/snapshot"
  "$runner" "$folder"/bin/play_graph_c* "$reference/hero.lissom" | grep '^frame .*: grab'
}
