#!/usr/bin/env bash
# Pins the hash that every platform must give to what this build gives.
source "$(dirname "$0")/platforms.sh"

build release replay
hash=$(build/release/bin/replay "$graph" "$script")
echo "$hash" >"$pinned"
say "pinned $hash in $pinned"
