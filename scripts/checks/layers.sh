#!/usr/bin/env bash
# Includes run one way, down the table in docs/architecture.md.
source "$(dirname "$0")/../common.sh"

need python3
"$python" -m tools.lint.layers
