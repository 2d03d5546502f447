#!/usr/bin/env bash
# The pinned hash and snapshots on Windows, and the C API through a DLL, with MinGW under Wine.
source "$(dirname "$0")/../platforms.sh"

need g++-mingw-w64-x86-64-posix wine wine64
export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=d"
check_platform windows wine --toolchain "$PWD/cmake/cross/windows.cmake" -DLISSOM_SHARED=ON
