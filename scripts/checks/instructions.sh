#!/usr/bin/env bash
# The hot paths run no more instructions than bench/instructions.txt allows.
source "$(dirname "$0")/../common.sh"

if ! grep -qw avx2 /proc/cpuinfo; then
  say "skipped: the counts are of the AVX2 kernels, which this processor cannot run"
  exit
fi
need valgrind
build release lissom_bench

status=0
while read -r workload characters steps recorded; do
  rig=demo
  if [[ $workload == hero ]]; then
    # Its graph is written for this rig, which is not in the repository.
    rig=universal_animation_library
    if [[ ! -d ../shared/data/characters/$rig ]]; then
      say "skipped hero: there is no ../shared/data/characters/$rig"
      continue
    fi
  fi
  total=$(LISSOM_SIMD=avx2 valgrind --tool=callgrind --callgrind-out-file="build/release/$workload-$characters.callgrind" \
    --toggle-collect='*timed_steps*' build/release/bin/lissom_bench "$workload" --rig "$rig" --characters "$characters" \
    --steps "$steps" 2>&1 | sed -n 's/.*Collected : //p')
  count=$((total / characters / steps))
  echo "$workload, $characters: $count instructions a character; recorded $recorded"
  if ((count * 100 > recorded * 105)); then
    say "that is over 5% more; see where with: callgrind_annotate build/release/$workload-$characters.callgrind"
    status=1
  elif ((count * 100 < recorded * 85)); then
    say "that is over 15% fewer; record the new count in bench/instructions.txt"
    status=1
  fi
done < <(grep -v '^#' bench/instructions.txt)
exit "$status"
