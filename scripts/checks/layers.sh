#!/usr/bin/env bash
# Includes run one way, down the tables in docs/architecture.md.
source "$(dirname "$0")/../common.sh"

need python3
"$python" -m tools.lint.layers
