#!/usr/bin/env bash
# Whole runs on the emulated device with every check on, beside Oclgrind on the same kernels and cores; then the same at
# ten times the work. Oclgrind takes about two minutes of CPU time; PEER=no leaves it out.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here/program.cu" "$here/kernels.cl" .

# Prints a command's milliseconds over some runs: the median elapsed, then the mean on all processors together.
milliseconds() {
  hyperfine --shell none --runs "$1" --export-json times.json --style none "$2" >/dev/null 2>&1
  jq -r '.results[0] | "\(.median * 1000 | round) \((.user + .system) * 1000 | round)"' times.json
}

oclgrind_milliseconds() {
  local kernel=$1 n=$2 dimensions=$3
  local shape="$n 1 1 256 1 1" bytes=$((4 * n ** dimensions))
  ((dimensions == 1)) || shape="$n $n 1 16 16 1"
  printf '%s\n' kernels.cl "$kernel" "$shape" "<size=$bytes fill=1>" "<size=$bytes fill=1>" "<size=$bytes noinit>" \
    "<size=4> $n" >launch.sim
  milliseconds 1 "oclgrind-kernel --data-races --uninitialized launch.sim"
}

peer=${PEER:-yes}
if [[ $peer == yes ]] && ! command -v oclgrind-kernel >/dev/null; then
  echo "Oclgrind is not installed, so there is nothing to compare with."
  peer=no
fi

run="memlane run --device emulated program.cu --"
$run add 256 1 >/dev/null 2>&1 # builds it
echo "Times are elapsed/CPU, in ms."
row() { printf '%-11s %10s %14s %10s | %10s %7s %8s\n' "$@"; }
row kernel memlane Oclgrind ratio "10x work" arrays "peak RSS"
while read -r kernel dimensions n larger; do
  ours=$(milliseconds 5 "$run $kernel $n $dimensions")
  theirs=- ratio=-
  if [[ $peer == yes ]]; then
    theirs=$(oclgrind_milliseconds "$kernel" "$n" "$dimensions")
    ratio="$((${theirs% *} / ${ours% *}))x/$((${theirs#* } / ${ours#* }))x"
  fi
  tenfold=$(milliseconds 3 "$run $kernel $larger $dimensions")
  # shellcheck disable=SC2086 # the command is meant to be split
  command time --format %M --output peak.txt $run "$kernel" "$larger" "$dimensions" >/dev/null 2>&1
  row "$kernel" "${ours/ //}" "${theirs/ //}" "$ratio" "${tenfold/ //}" "$((16 * larger ** dimensions / 1000000)) MB" \
    "$(($(<peak.txt) / 977)) MB"
done <<'SIZES'
add 1 1048576 10485760
product 2 128 272
reduction 1 1048576 10485760
stencil 2 1024 3232
mandelbrot 2 384 1216
SIZES
