#!/usr/bin/env bash
# Plays demo/script.json on the demo character, draws the result, and times a crowd. --gif also draws every frame.
source "$(dirname "$0")/common.sh"

if [[ ! "$*" =~ ^(--gif)?$ ]]; then
  echo "usage: ./dev demo [--gif]" >&2
  exit 2
fi

need "${picture_packages[@]}"
build release lissom

out=build/demo
scene=(demo/hero.json --script demo/script.json)
draw=("$python" -m tools.render demo/hero.glb --run "$out/run.jsonl")
mkdir -p "$out"

echo "Playing: walk, run, weapon switch, jump, aim and attack, with simulated hair and cape."
"$program" run "${scene[@]}" --seconds 12 -o "$out/run.jsonl"
"${draw[@]}" --times 0.3 1.5 2.95 3.55 3.72 4.05 5.5 6.95 8.0 9.62 --columns 5 --view=-55:8 --size 340x400 --samples 3 \
  -o "$out/demo.png"
echo "Picture: $out/demo.png"
if [[ $# -gt 0 ]]; then
  "${draw[@]}" --view=-55:8 --size 480x400 -o "$out/demo.gif"
  echo "Animation: $out/demo.gif"
fi

echo "Timing a crowd that plays the same script:"
"$program" bench "${scene[@]}" --characters 1000
