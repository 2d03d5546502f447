#!/usr/bin/env bash
# Every pointer in the C API has its annotation, and no layer that is generated from it is stale.
source "$(dirname "$0")/../common.sh"

scripts/bindings.sh --check
