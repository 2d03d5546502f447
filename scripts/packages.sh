#!/usr/bin/env bash
# Builds the wheel and the NuGet package, and prints their paths; or, given `bench`, times them against C++.
source "$(dirname "$0")/common.sh"
source scripts/packages_common.sh

if [[ $# -gt 0 && $1 != bench ]]; then
  say "usage: ./dev packages [bench [OPTION...]]"
  exit 2
fi
gather_native
build_wheel
build_nuget
[[ $# -gt 0 ]] || exec ls "$packages"/*

build release crowd_native
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
install_wheel "$outside/python"
build_with_nuget "$outside" bindings/csharp/Bench
for_mono "$outside/Bench/bin/Release/netstandard2.1"
"$python" bindings/bench/compare.py "${@:2}" \
  "C++=build/release/bin/crowd_native" \
  "C# on .NET=dotnet $outside/Bench/bin/Release/net8.0/Bench.dll" \
  "C# on Mono=mono $outside/Bench/bin/Release/netstandard2.1/Bench.dll" \
  "Python=$outside/python/bin/python bindings/bench/crowd.py"
