#!/usr/bin/env bash
# The C and C++ sources are as `./dev format` leaves them.
source "$(dirname "$0")/../common.sh"

scripts/format.sh --dry-run --Werror
