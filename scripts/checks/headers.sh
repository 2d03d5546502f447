#!/usr/bin/env bash
# The public headers compile after windows.h, Xlib and Qt, and leave their macros as they were.
source "$(dirname "$0")/../common.sh"

need python3 g++ libtbb-dev libx11-dev g++-mingw-w64-x86-64-posix
"$python" -m tools.lint.headers
