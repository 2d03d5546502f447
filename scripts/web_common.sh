# shellcheck shell=bash disable=SC2034,SC2154  # it shares variables with common.sh and the scripts that source it
# What the commands for web/ share. Source common.sh first.

emscripten_version=4.0.9
emscripten=${LISSOM_EMSCRIPTEN:-${XDG_CACHE_HOME:-$HOME/.cache}/lissom/emscripten}
emscripten_root=$emscripten/lib/emscripten-$emscripten_version
node_bin=web/node_modules/.bin
tarball=build/web/lissom.tgz

# Debian's Emscripten is too old for C++20.
need_emscripten() {
  if [[ ! -x $emscripten/bin/em++ ]]; then
    command -v micromamba >/dev/null ||
      fail "install micromamba, or set LISSOM_EMSCRIPTEN to a conda environment with emscripten=$emscripten_version"
    say "installing Emscripten in $emscripten"
    micromamba create --yes --quiet --prefix "$emscripten" --channel conda-forge "emscripten=$emscripten_version" >&2
  fi
  "$emscripten/bin/embuilder" build libdlmalloc libemmalloc 2>/dev/null ||
    fail "could not build Emscripten's allocators"
}

need_node_modules() {
  command -v npm >/dev/null || fail "install Node.js 20.19 or later, with npm"
  [[ web/node_modules/.package-lock.json -nt web/package-lock.json ]] || npm ci --prefix web --loglevel error >&2
}

# Leaves the modules in build/wasm, and the package in web/lissom/dist.
build_web() {
  need "${build_packages[@]}" python3
  need_emscripten
  need_node_modules
  cmake -S web/native -B build/wasm -G Ninja -DCMAKE_PROGRAM_PATH="$emscripten/bin" \
    --toolchain "$emscripten_root/cmake/Modules/Platform/Emscripten.cmake" >/dev/null
  cmake --build build/wasm --parallel "$jobs" >&2
  "$node_bin/tsc" --build web/lissom >&2
  cp build/wasm/{runtime,extras,authoring}.wasm LICENSE web/lissom/dist/
}

# Leaves the page in web/studio/dist, and a copy where the program and `cmake --install` look for it.
build_studio() {
  local page=build/release/share/lissom/studio
  build_web
  "$node_bin/vite" build web/studio >&2
  rm -rf "$page"
  mkdir -p "$(dirname "$page")"
  cp -r web/studio/dist "$page"
}

pack_web() {
  local name
  mkdir -p build/web
  name=$(npm pack --silent --pack-destination build/web ./web/lissom)
  mv "build/web/$name" "$tarball"
}
