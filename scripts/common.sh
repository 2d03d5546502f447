# shellcheck shell=bash disable=SC2034  # the variables are for the scripts that source this one
# What every command shares. Sourcing it moves to the top of the checkout.
set -euo pipefail
caller_directory=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(g++ cmake ninja-build ccache libhwy-dev libtbb-dev nlohmann-json3-dev libfmt-dev libcli11-dev
  zlib1g-dev libmeshoptimizer-dev libdraco-dev draco libcpp-httplib-dev pkgconf
  libfast-float-dev libutfcpp-dev rapidjson-dev libboost-dev)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev)
bench_packages=(libbenchmark-dev libbullet-dev)
picture_packages=(python3-numpy python3-pil fonts-dejavu-core)
bindings_packages=(python3-clang-19 clang-19)

jobs=${LISSOM_JOBS:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}
program=build/release/bin/lissom

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# Debian's Python packages are visible to Debian's interpreter alone, which need not be the first on the PATH.
python=python3
if has_apt; then python=/usr/bin/python3; fi

say() { echo "dev: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

# need PACKAGE...: installs the Debian packages that are missing. Elsewhere it names them and carries on.
need() {
  if ! has_apt; then
    say "this needs your system's equivalents of these Debian packages: $*"
    return
  fi
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # Two steps of a check may get here at once.
  apt=(flock --close scripts/common.sh "${apt[@]}")
  for package in "$@"; do
    [[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" == installed* ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  if [[ $EUID -ne 0 ]]; then
    command -v sudo >/dev/null || fail "run this as root, then try again: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  say "installing ${missing[*]}"
  "${apt[@]}" update >&2 || say "could not refresh the package lists; trying with the old ones"
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 || fail "could not install: ${missing[*]}"
}

# configure PRESET: the project's CMake files look for the libraries of all its parts, whichever is built.
configure() {
  need "${build_packages[@]}" "${test_packages[@]}" "${bench_packages[@]}"
  cmake --preset "$1" >/dev/null
}

# build PRESET [TARGET...]: leaves standard output to what the caller runs next.
build() {
  configure "$1"
  cmake --build "build/$1" --parallel "$jobs" --target "${2:-all}" "${@:3}" >&2
}

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
  ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
}

# sources PATTERN...: the project's own files with such names, each ended by a zero byte. It needs no git.
sources() {
  local pattern names=()
  for pattern in "$@"; do names+=(-o -name "$pattern"); done
  find . \( -name .git -o -name build -o -name node_modules \) -prune -o -type f \( "${names[@]:1}" \) -print0
}
