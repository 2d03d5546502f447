#!/usr/bin/env bash
# No file in a release's folder of tests/compat/ was edited, added or removed.
source "$(dirname "$0")/../common.sh"

need python3
"$python" -m tools.lint.compat
