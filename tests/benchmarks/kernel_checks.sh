#!/usr/bin/env bash
# kernel-checks [WORKLOADS.cu]: what the checks on a GPU cost, beside the program alone and compute-sanitizer's memcheck.
# Prints the seconds that each program gives for itself, as medians of RUNS runs that take turns.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
reference=$(readlink -m "${1:-$here/../../../shared/reference/workloads.cu}")
if ! memlane doctor | grep -qi '^ok  *gpu'; then
  echo "Skipped: there is no GPU."
  exit 0
fi
nvcc=$(memlane doctor | sed -n 's/^ok  *nvcc .* at //p')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

median() { awk '{ print $(NF - 1) }' "$1" | sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }

# compare SOURCE WORKLOAD...
compare() {
  "$nvcc" -O2 -arch=native "$1" -o alone
  for name in "${@:2}"; do
    rm -f ./*.txt
    for ((run = 0; run < ${RUNS:-3}; ++run)); do
      ./alone "$name" >>alone.txt
      memlane run --device gpu "$1" -O2 -- "$name" >>memlane.txt 2>report.log || cat report.log
      "$(dirname "$nvcc")/compute-sanitizer" --log-file memcheck.log ./alone "$name" >>memcheck.txt
    done
    [[ $(cut -d, -f1 alone.txt memlane.txt | sort -u | wc -l) == 1 ]] || echo "The results of $name differ."
    awk -v name="$name" -v alone="$(median alone.txt)" -v memlane="$(median memlane.txt)" -v memcheck="$(median memcheck.txt)" \
      'BEGIN { printf "| `%s` | %.3f | %.3f | %.3f | %.1f× |\n", name, alone, memlane, memcheck, memcheck / memlane }'
  done
}

echo "| Workload | Alone | memlane | memcheck | Against memcheck |"
echo "|---|---|---|---|---|"
if [[ -f $reference ]]; then compare "$reference" compute calls copies; fi
compare "$here/kernel_checks.cu" stencil sort sparse cube-stencil merge-sort sparse-by-dense
