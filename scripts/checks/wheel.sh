#!/usr/bin/env bash
# The Python package, installed outside the checkout: the pinned hash, the example, its types and its tests.
source "$(dirname "$0")/../platforms.sh"
source scripts/packages_common.sh

need mypy
build release play_graph
gather_native
build_wheel
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
install_wheel "$outside/python"
cp -r bindings/python/tests examples/play_graph.py tests/platforms/replay.py "$outside"

export LISSOM_ROOT=$PWD
cd "$outside" || exit
python/bin/python replay.py "$LISSOM_ROOT/$graph" "$LISSOM_ROOT/$script" | tee hash
diff "$LISSOM_ROOT/$pinned" hash
python/bin/python play_graph.py "$LISSOM_ROOT/demo/hero.json" |
  diff <("$LISSOM_ROOT/build/release/bin/play_graph" "$LISSOM_ROOT/demo/hero.json") -
python/bin/python -m mypy --strict play_graph.py
python/bin/python -W error -m unittest discover -s tests
