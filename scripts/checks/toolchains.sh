#!/usr/bin/env bash
# The runtime compiles with clang-cl and for macOS, with no fused multiply-add. Nothing is linked or run.
source "$(dirname "$0")/../common.sh"

need cmake ninja-build ccache libhwy-dev clang-19 clang-tools-19 llvm-19
zig=$PWD/build/zig
if [[ ! -x $zig/bin/zig ]]; then
  command -v micromamba >/dev/null || fail "this needs micromamba, to install Zig from conda-forge"
  micromamba create --quiet --yes --prefix "$zig" --channel conda-forge zig=0.15
fi
export ZIG_GLOBAL_CACHE_DIR=$PWD/build/zig-cache

# count_fused FILE
count_fused() {
  llvm-objdump-19 --disassemble --no-show-raw-insn "$1" |
    awk '$2 ~ /^(v?fn?m(add|sub)|fml[as])/ { ++count } END { print count + 0 }'
}

# compile_runtime NAME TOOLCHAIN CMAKE_OPTION...: Clang fuses even without optimisation, which is much quicker.
compile_runtime() {
  local folder=build/$1 fused
  cmake -S . -B "$folder" -G Ninja --toolchain "$PWD/cmake/cross/$2.cmake" -DLISSOM_ZIG="$zig" \
    -DCMAKE_MODULE_PATH="$PWD/cmake/cross" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG \
    -DLISSOM_AUTHORING=OFF -DLISSOM_SHARED=OFF -DLISSOM_INSTALL=OFF "${@:3}" >/dev/null
  cmake --build "$folder" --parallel "$jobs" -- --quiet
  fused=$(count_fused "$folder"/src/*lissom_runtime.*)
  [[ $fused -eq 0 ]] || fail "$1: the runtime has $fused fused multiply-adds"
  say "$1: compiled, with no fused multiply-add"
}

# This shows that the count would find them, and that /fp:precise alone lets them in.
for arch in x86_64 aarch64; do
  flags=(--target="$arch-pc-windows-msvc" /fp:precise)
  [[ $arch != x86_64 ]] || flags+=(/arch:AVX2)
  clang-cl-19 "${flags[@]}" /c /TC /Fobuild/fused.obj - <<<'float f(float a, float b) { return a * a + b; }'
  [[ $(count_fused build/fused.obj) -eq 1 ]] || fail "a fused multiply-add goes unnoticed on $arch"
  compile_runtime "clang_cl_$arch" clang_cl -DLISSOM_ARCH="$arch"
done
compile_runtime macos macos
