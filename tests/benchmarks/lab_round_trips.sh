#!/usr/bin/env bash
# Every pair of layouts at 4096 x 4000 floats, as whole commands: seconds for each, and any that is not clean.
# Arguments go to `memlane lab`, such as --device emulated.
set -euo pipefail
layouts=(flat column-major pitched jagged flattened csr aos soa)
failures=0
printf '%-14s' 'host \ device' "${layouts[@]}"
for host in "${layouts[@]}"; do
  printf '\n%-14s' "$host"
  for device in "${layouts[@]}"; do
    start=${EPOCHREALTIME/[.,]/}
    report=$(memlane lab --rows 4096 --columns 4000 --host "$host" --layout "$device" "$@" 2>&1) || true
    taken=$(((${EPOCHREALTIME/[.,]/} - start) / 10000))
    printf '%d.%02d%-10s' $((taken / 100)) $((taken % 100)) ''
    if [[ $report != *"every byte came back"* || $report =~ (error|warning): ]]; then
      printf '\n%s\n' "$report"
      failures=$((failures + 1))
    fi
  done
done
printf '\n%s\n%d of 64 pairs failed\n' "${report##*$'\n'}" "$failures"
((failures == 0))
