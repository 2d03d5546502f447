#!/usr/bin/env bash
# Runs the named steps of scripts/checks/, or all of them. A step that fails does not stop the rest.
source "$(dirname "$0")/common.sh"

# The quick steps come first; any other file in scripts/checks/ follows them.
all_steps=(format shellcheck layers python)
for script in scripts/checks/*.sh; do
  step=$(basename "$script" .sh)
  [[ " ${all_steps[*]} " == *" $step "* ]] || all_steps+=("$step")
done

if [[ "${1:-}" =~ ^(--list|--help|-h)$ ]]; then
  for step in "${all_steps[@]}"; do
    printf '%-12s%s\n' "$step" "$(sed -n '2s/^# //p' "scripts/checks/$step.sh")"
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
for step in "$@"; do
  say "check $step"
  start=$SECONDS
  outcome=passed
  "scripts/checks/$step.sh" || outcome=FAILED status=1
  report+=("$(printf '%-12s%s in %d s' "$step" "$outcome" $((SECONDS - start)))")
done
printf '%s\n' "${report[@]}"
exit "$status"
