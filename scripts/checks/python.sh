#!/usr/bin/env bash
# flake8, mypy --strict, and the tools' tests, which also find a stale .glb file in demo/.
source "$(dirname "$0")/../common.sh"

need g++ flake8 mypy "${picture_packages[@]}" "${bindings_packages[@]}"
sources '*.py' | xargs -0 "$python" -m flake8
sources '*.py' | xargs -0 "$python" -m mypy
"$python" -m unittest discover -s tools/tests -t .
