# shellcheck shell=bash disable=SC2034,SC2154  # it shares variables with common.sh and the scripts that source it
# What the commands for the Python and C# packages share. Source common.sh first.

packages=$PWD/build/packages
native=$PWD/build/native
dotnet_environment=${LISSOM_DOTNET:-${XDG_CACHE_HOME:-$HOME/.cache}/lissom/dotnet}
mono_packages=(mono-runtime mono-devel)

# Version 8 is the last whose SDK compiles for .NET Standard 2.1 with no package from a feed.
need_dotnet() {
  if [[ ! -x $dotnet_environment/lib/dotnet/dotnet ]]; then
    command -v micromamba >/dev/null || fail "install micromamba, or set LISSOM_DOTNET to a conda environment with dotnet-sdk=8.0"
    say "installing the .NET SDK in $dotnet_environment"
    micromamba create --yes --quiet --prefix "$dotnet_environment" --channel conda-forge dotnet-sdk=8.0 >&2
  fi
  export DOTNET_ROOT=$dotnet_environment/lib/dotnet DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 \
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=1 \
    DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  export PATH=$DOTNET_ROOT:$PATH
}

# Leaves the authoring library in build/native, with the libraries that a system may lack and their licences.
gather_native() {
  local name path owner
  need patchelf
  build release lissom_authoring_shared
  rm -rf "$native"
  mkdir -p "$native" "$packages"
  cp build/release/src/liblissom_authoring.so "$native/liblissom_native.so"
  cp LICENSE "$native/lissom.txt"
  while read -r name _ path _; do
    [[ $name == lib* && ! $name =~ ^lib(c|m|z|gcc_s|stdc\+\+|pthread|dl|rt)\.so ]] || continue
    cp "$path" "$native/$name"
    if has_apt && owner=$(dpkg-query --search "$(realpath "$path")"); then
      cp "/usr/share/doc/${owner%%:*}/copyright" "$native/${name%%.*}.txt"
    fi
  done < <(ldd build/release/src/liblissom_authoring.so)
  patchelf --set-soname liblissom_native.so "$native/liblissom_native.so"
  # shellcheck disable=SC2016  # it is for the loader
  patchelf --set-rpath '$ORIGIN' "$native"/*.so*
}

# Both of these follow gather_native, and leave their package in build/packages.
build_wheel() {
  local stage=build/wheel
  need python3-build python3-setuptools python3-wheel
  rm -rf "$stage" "$packages"/*.whl
  cp -r bindings/python "$stage"
  cp -r "$native" "$stage/lissom/native"
  cp LICENSE "$stage"
  grep -oP '^#define LISSOM_VERSION_[A-Z]+ \K\d+' include/lissom/version.h | paste -sd. >"$stage/VERSION"
  "$python" -m build --wheel --no-isolation --outdir "$packages" "$stage" \
    "-C--build-option=--plat-name=linux_$(uname -m)" >"$stage.log" 2>&1 || fail "$(<"$stage.log")"
}

build_nuget() {
  need_dotnet
  rm -f "$packages"/*.nupkg
  dotnet pack bindings/csharp/Lissom --output "$packages" --disable-build-servers --verbosity quiet >&2
}

# install_wheel FOLDER: makes a virtual environment there, which takes only NumPy from the system.
install_wheel() {
  need python3-numpy python3-pip python3-venv
  "$python" -m venv --system-site-packages --without-pip "$1"
  "$1/bin/python" -m pip install --quiet --no-index --disable-pip-version-check "$packages"/*.whl >&2
}

# build_with_nuget FOLDER PROJECT...: copies projects there, and builds them against the package and nothing else.
build_with_nuget() {
  local project
  mkdir -p "$1"
  cp -r "${@:2}" bindings/csharp/{nuget.config,Rules.props} "$1"
  mv "$1/Rules.props" "$1/Directory.Build.props"
  for project in "${@:2}"; do
    NUGET_PACKAGES=$1/nuget dotnet build "$1/$(basename "$project")" --configuration Release --source "$packages" \
      --disable-build-servers --verbosity quiet -consoleLoggerParameters:NoSummary >&2
  done
}

# for_mono FOLDER: Mono knows nothing of NuGet, so the package's files go beside the program, as they do in Unity.
for_mono() {
  need "${mono_packages[@]}" unzip
  unzip -qjo "$packages"/*.nupkg 'lib/*.dll' 'runtimes/*' -d "$1"
}
