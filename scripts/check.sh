#!/usr/bin/env bash
# Runs the named steps of scripts/checks/, or all of them. A step that fails does not stop the rest.
source "$(dirname "$0")/common.sh"

# The quick steps come first; any other file in scripts/checks/ follows them.
all_steps=(format shellcheck layers compat bindings python)
for script in scripts/checks/*.sh; do
  step=$(basename "$script" .sh)
  [[ " ${all_steps[*]} " == *" $step "* ]] || all_steps+=("$step")
done

if [[ "${1:-}" =~ ^(--list|--help|-h)$ ]]; then
  for step in "${all_steps[@]}"; do
    printf '%-13s%s\n' "$step" "$(sed -n '2s/^# //p' "scripts/checks/$step.sh")"
  done
  exit
fi

[[ $# -gt 0 ]] || set -- "${all_steps[@]}"
for step in "$@"; do
  if [[ ! -f scripts/checks/$step.sh ]]; then
    say "no step \"$step\"; the steps are: ${all_steps[*]}"
    exit 2
  fi
done

status=0
report=()

# record STEP COMMAND...
record() {
  local start=$SECONDS outcome=passed
  say "check $1"
  "${@:2}" || outcome=FAILED status=1
  report+=("$(printf '%-13s%s in %d s' "$1" "$outcome" $((SECONDS - start)))")
}

# Beside other steps, clang-tidy fills the time in which they leave a core idle.
tidy=
if [[ $# -gt 1 && " $* " == *" tidy "* ]]; then
  mkdir -p build
  scripts/checks/tidy.sh >build/tidy.log 2>&1 &
  tidy=$!
fi
for step in "$@"; do
  [[ -n $tidy && $step == tidy ]] || record "$step" "scripts/checks/$step.sh"
done
if [[ -n $tidy ]]; then
  record tidy wait "$tidy"
  cat build/tidy.log
fi
printf '%s\n' "${report[@]}"
exit "$status"
