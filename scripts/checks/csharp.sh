#!/usr/bin/env bash
# The C# package, installed outside the checkout, on .NET and Mono: the pinned hash, the example and its tests.
source "$(dirname "$0")/../platforms.sh"
source scripts/packages_common.sh

build release play_graph
gather_native
build_nuget # Warnings are errors there, with the compiler's analysers and its checks of null.
for folder in bindings/csharp examples/csharp; do dotnet format whitespace "$folder" --folder --verify-no-changes; done

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
mkdir "$outside/Tests"
{
  # The manual's snippets are one more test. Those for engines are marked `cs`, and are left out.
  echo 'using System; namespace Lissom.Tests { static class ManualTests { public static void TheSnippetsRun() {'
  awk '/^```/ { inside = $0 == "```csharp"; next } inside' docs/csharp.md
  echo '} } }'
} >"$outside/Tests/Manual.cs"
build_with_nuget "$outside" bindings/csharp/Tests examples/csharp
export LISSOM_ROOT=$PWD

for host in dotnet:net8.0 mono:netstandard2.1; do
  run=${host%:*} tests=$outside/Tests/bin/Release/${host#*:} example=$outside/csharp/bin/Release/${host#*:}
  if [[ $run == mono ]]; then for folder in "$tests" "$example"; do for_mono "$folder"; done; fi
  say "on $run"
  "$run" "$tests/Tests.dll" "$graph" "$script" | tee "$outside/hash"
  diff "$pinned" "$outside/hash"
  "$run" "$example/PlayGraph.dll" demo/hero.json | diff <(build/release/bin/play_graph demo/hero.json) -
  "$run" "$tests/Tests.dll"
done
