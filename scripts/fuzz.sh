#!/usr/bin/env bash
# Runs libFuzzer on the named readers, or on all of them, one after another: ./dev fuzz [SECONDS [READER...]]
source "$(dirname "$0")/common.sh"

all_readers=(gltf fbx bvh graph script pack snapshot packet)
seconds=${1:-600}
readers=("${@:2}")
[[ ${#readers[@]} -gt 0 ]] || readers=("${all_readers[@]}")
for reader in "${readers[@]}"; do
  if [[ ! $seconds =~ ^[1-9][0-9]*$ || " ${all_readers[*]} " != *" $reader "* ]]; then
    say "usage: ./dev fuzz [SECONDS [READER...]], where the readers are: ${all_readers[*]}"
    exit 2
  fi
done

need clang-19 libclang-rt-19-dev llvm-19 lld-19
build fuzz "${readers[@]/#/fuzz_}"

# fuzz READER: the corpus grows from run to run. Small real files join it where they are present.
fuzz() {
  local work=build/fuzz/$1 inputs=() names=(-name "*.$1")
  mkdir -p "$work/corpus"
  [[ ! -d fuzz/inputs/$1 ]] || inputs=("fuzz/inputs/$1")
  [[ $1 != gltf ]] || names+=(-o -name '*.glb')
  if [[ -d ../shared/data ]]; then
    find ../shared/data \( "${names[@]}" \) -size -64k -exec cp -u --no-preserve=mode {} "$work/corpus" \;
  fi
  LISSOM_FUZZ_SEEDS=$work/corpus UBSAN_OPTIONS=print_stacktrace=1 "build/fuzz/bin/fuzz_$1" \
    -max_total_time="$seconds" -timeout=60 -rss_limit_mb=2048 -max_len=65536 -print_final_stats=1 \
    -artifact_prefix="$work/" "$work/corpus" "${inputs[@]}" >"$work/log" 2>&1
}

status=0
for reader in "${readers[@]}"; do
  log=build/fuzz/$reader/log
  if fuzz "$reader"; then
    printf '%-10sclean: %s\n' "$reader" "$(grep '^Done ' "$log")"
  else
    printf '%-10sFAILED: see %s\n' "$reader" "$log"
    status=1
  fi
done
exit "$status"
