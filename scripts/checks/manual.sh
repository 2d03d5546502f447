#!/usr/bin/env bash
# The manual's links lead somewhere, and its C++ snippets compile.
source "$(dirname "$0")/../common.sh"

need python3 g++ libtbb-dev
"$python" -m tools.lint.manual
