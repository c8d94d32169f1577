#!/usr/bin/env bash
# interfaces.sh MEMLANE: on a real GPU, interfaces.cu's correct uses raise no alarm, and its mistakes are named.
set -uo pipefail
memlane=$1
if ! "$memlane" doctor | grep -i '^ok  *gpu'; then
  echo "There is no GPU."
  exit 77
fi

# check FIRST_RULE NAME [MISTAKE]
check() {
  local expected=$1 report status found
  shift
  report=$("$memlane" run --device gpu --timeout 60 -std=c++20 "$(dirname "$0")/interfaces.cu" -- "$@" 2>&1)
  status=$?
  found=$(sed -nE 's/.*: (error|warning): .*\[([a-z-]+)\]$/\2/p' <<<"$report" | head -1)
  [[ ${found:-none} == "$expected" && ($expected != none || $status == 0) ]] && return
  printf '%s: expected %s, but got status %s and\n%s\n' "$*" "$expected" "$status" "$report"
  return 1
}

checks=()
while read -ra words; do
  check "${words[@]}" </dev/null &
  checks+=($!)
  ((${#checks[@]} > 1)) || wait $! # the first builds the program for all
done <<'END'
none graph
missing-sync graph early
use-after-free graph freed
none pool
copy-overrun pool long
use-after-free pool freed
none array
copy-overrun array short
none driver
copy-overrun driver long
invalid-free driver twice
none contexts
none streams
missing-sync streams race
none blas
copy-overrun blas short
use-after-free blas freed
host-pointer-on-device blas host
host-pointer-on-device blas unknown-host
none solver
copy-overrun solver short
none sharing
api-error sharing late-fork
END
failures=0
for each in "${checks[@]}"; do wait "$each" || ((++failures)); done
echo "$failures of ${#checks[@]} failed"
((failures == 0))
