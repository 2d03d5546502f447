#!/usr/bin/env bash
# The shell scripts pass ShellCheck.
source "$(dirname "$0")/../common.sh"

need shellcheck
sources '*.sh' | xargs -0 shellcheck dev .ci/run
