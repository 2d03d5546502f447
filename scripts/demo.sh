#!/usr/bin/env bash
# Plays demo/script.json and the course on the demo character, draws both, and times a crowd. --gif also draws every
# frame of the script.
source "$(dirname "$0")/common.sh"

if [[ ! "$*" =~ ^(--gif)?$ ]]; then
  echo "usage: ./dev demo [--gif]" >&2
  exit 2
fi

need "${picture_packages[@]}"
build release lissom course

out=build/demo
scene=(demo/hero.json --script demo/script.json)
draw=("$python" -m tools.render demo/hero.glb --run "$out/run.jsonl")
mkdir -p "$out"

echo "Playing: walk, run, weapon switch, jump, aim and attack, with simulated hair and cape."
"$program" run "${scene[@]}" --seconds 12 -o "$out/run.jsonl"
"${draw[@]}" --view=-66:8 --size 340x380 --samples 3 --zoom 1.04 --columns 5 -o "$out/demo.png" \
  --times 0.3 1.5 2.45 3.58 3.84 4.28 5.68 5.86 8.0 9.59 \
  --labels Idle Walk Run "Her arms reach for the sword..." "...and draw it..." "...while her legs run on" \
  Jump "Hair and cape follow through" Aim Attack
echo "Picture: $out/demo.png"
if [[ $# -gt 0 ]]; then
  "${draw[@]}" --view=-55:8 --size 480x400 -o "$out/demo.gif"
  echo "Animation: $out/demo.gif"
fi

printf '\nThe course: starts, stops, turns, stairs, a lunge and three vaults.\n'
build/release/bin/course >"$out/course.jsonl"
"$python" -m tools.course_picture "$out/course.jsonl" "$out/course.png"
echo "Picture: $out/course.png"

printf '\nA crowd that plays the same script, each with 17 simulated bones:\n'
"$program" bench "${scene[@]}" --characters 1000
printf '\nThe same crowd from afar, at a level of detail without hair and cape:\n'
"$program" bench demo/hero.json --script demo/far.json --characters 1000
