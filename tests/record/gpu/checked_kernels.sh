#!/usr/bin/env bash
# checked_kernels.sh MEMLANE: on a real GPU, checked_kernels.cu prints the same bits with checks, and raises no alarm.
set -euo pipefail
if ! "$1" doctor | grep -i '^ok  *gpu'; then
  echo "There is no GPU."
  exit 77
fi
source=$(dirname "$0")/checked_kernels.cu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$("$1" doctor | sed -n 's/^ok  *nvcc .* at //p')" -arch=native "$source" -o "$work/alone"
"$work/alone" >"$work/expected"
for linking in -rdc=false -rdc=true; do
  "$1" run --device gpu --timeout 60 --json "$work/report.json" "$source" $linking | diff "$work/expected" -
  grep -q '"findings": \[\]' "$work/report.json"
  if grep 'could not add checks' "$work/report.json"; then exit 1; fi
done
