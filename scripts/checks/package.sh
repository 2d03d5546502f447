#!/usr/bin/env bash
# Installs and packages the libraries, then builds and runs the examples against them, outside the checkout.
source "$(dirname "$0")/../common.sh"

need python3 python3-pil pkgconf dpkg-dev file libsdl2-dev libgl-dev libgl1-mesa-dri xvfb xauth xdotool
# The program is all that `./dev demo` and `./dev view` ask for, and that must be enough to install.
rm -f build/release/src/liblissom_*.so*
build release lissom
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
pack=$outside/hero.lissom

# Only what the public headers declare is exported, and all of the C API is.
check_exports() {
  local exported declared
  exported=$(nm --dynamic --defined-only --demangle --format=just-symbols "$1/liblissom_authoring.so")
  diff <(grep '^lissom_' <<<"$exported" | sort) <(grep -rohP '\blissom_\w+(?=\()' include/lissom/c | sort -u)
  declared=$(grep -rohP '\w+' include/lissom | sort -u)
  ! grep -v '^lissom_' <<<"$exported" | grep -oP '^[^(<[]*' | grep -oP '\w+' | sort -u | grep -vxFf <(echo "$declared") ||
    fail "the names above are exported, but are not in a public header"
}

# same_as_cpp COMMAND...: it prints what the C++ example does, down to the hash of the pose.
same_as_cpp() { diff "$outside/expected" <("$@"); }

# with_pkg_config PREFIX PACKAGE [--static]
with_pkg_config() {
  local flags
  flags=$(PKG_CONFIG_PATH=$(dirname "$(find "$1" -name lissom.pc)") pkg-config --cflags --libs "${@:2}")
  [[ $# -eq 2 ]] || flags=${flags//-llissom_runtime/-l:liblissom_runtime.a}
  # shellcheck disable=SC2086  # the flags are words
  cc -std=c99 -Wall -Wextra -pedantic -Werror examples/play_graph.c $flags -o "$outside/play"
}

say "the examples, against an installed copy that has been moved"
cmake --install build/release --prefix "$outside/first" >/dev/null
mv "$outside/first" "$outside/prefix"
check_exports "$outside/prefix/lib"
cp -r examples "$outside/examples"
cmake -S "$outside/examples" -B "$outside/build" -G Ninja -DCMAKE_PREFIX_PATH="$outside/prefix" \
  -DCMAKE_CXX_FLAGS="-Wall -Wextra -Wno-missing-field-initializers -Werror" >/dev/null
cmake --build "$outside/build" --parallel "$jobs"
"$outside/prefix/bin/lissom" pack demo/hero.json -o "$pack"

"$outside/build/play_graph" | tee "$outside/expected" | grep ': grab$'
same_as_cpp "$outside/build/play_graph_c" "$pack"
"$outside/build/sample_and_blend" | grep 'phase 0.875'
"$outside/build/crowd_threads"
"$outside/build/network"
"$outside/build/custom_node" | grep '^frame'
diff <("$outside/build/own_assets") <(printf 'moved 50 cm, and reaches %s cm\n' 40 60 80)
"$outside/build/course" | grep -c '"part":"summit"'
"$outside/build/ragdoll" | grep -c '"part":"standing"'
diff <("$outside/build/rewind_server") <(printf '%s\n' 'against the present: miss' 'rewound 14 frames: hit')
xvfb-run --auto-servernum --server-args='-screen 0 960x600x24' \
  "$python" tests/platforms/drive_window.py "$outside/build/window" build/window.png

say "the C example, against the tarball and the .deb"
cpack --config build/release/CPackConfig.cmake -B "$outside/packages" >/dev/null
mkdir "$outside/tarball"
tar -xf "$outside"/packages/*.tar.gz -C "$outside/tarball" --strip-components=1
with_pkg_config "$outside/tarball" lissom-runtime --static
same_as_cpp "$outside/play" "$pack"

dpkg-deb --extract "$outside"/packages/*.deb "$outside/deb"
with_pkg_config "$outside/deb" lissom
same_as_cpp env LD_LIBRARY_PATH="$outside/deb/usr/lib" "$outside/play" "$pack"

# A project in C alone, with both kinds of library.
cmake -S tests/platforms/c_only -B "$outside/c_only" -G Ninja -DCMAKE_PREFIX_PATH="$outside/deb/usr" >/dev/null
cmake --build "$outside/c_only"
for library in runtime runtime_shared authoring authoring_shared; do same_as_cpp "$outside/c_only/$library" "$pack"; done
