#!/usr/bin/env bash
# Whole export commands over every lesson: the median and the worst of each format.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
lessons=$(XDG_DATA_HOME=$work memlane lessons | cut -d' ' -f1 | paste -sd,)

printf '%s\n' '| Format | Median | Worst | Largest file |' '|---|---|---|---|'
for format in png svg pdf gif html; do
  hyperfine --shell none --runs "${RUNS:-3}" --style none --export-json times.json --parameter-list name "$lessons" \
    "memlane export lesson:{name} -o {name}.$format" 2>/dev/null
  largest=$(stat --format %s ./*."$format" | sort -n | tail -n 1)
  jq -r --arg format "$format" --argjson bytes "$largest" '
    def milliseconds: "\(. * 1000 | round) ms";
    [.results[].median] | sort
    | "| \($format | ascii_upcase) | \(.[length / 2 | floor] | milliseconds) | \(last | milliseconds) | \($bytes / 1000 | round) kB |"' times.json
done
