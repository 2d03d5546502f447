#!/usr/bin/env bash
# Builds the given targets, or everything, in build/release.
source "$(dirname "$0")/common.sh"

build release "$@"
