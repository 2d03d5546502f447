#!/usr/bin/env bash
# Generates the raw layers for TypeScript, C# and Python from the C headers.
source "$(dirname "$0")/common.sh"

need "${bindings_packages[@]}"
"$python" -m tools.bindings "$@"
