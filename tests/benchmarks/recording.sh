#!/usr/bin/env bash
# What recording costs a program, in its own seconds. With a GPU, beside the program alone and compute-sanitizer.
set -euo pipefail

source=$(dirname "$(readlink -f "$0")")/recording.cu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

nvcc=$(memlane doctor | sed -n 's/^ok  *nvcc .* at //p')
sanitizer=$(dirname "$nvcc")/compute-sanitizer
"$nvcc" -O2 "$source" -o alone
device=gpu
if ! memlane doctor | grep -qi '^ok  *gpu'; then
  device=emulated
  echo "No GPU: the workloads that call CUDA run on the emulated device, and have nothing beside them."
fi

for name in million-calls large-copies heap host-loop; do
  line="$name: memlane $(memlane run --device $device -o run.mlane "$source" -O2 -- $name 2>report.txt) s"
  if [[ $device == gpu || $name == heap || $name == host-loop ]]; then line+=", alone $(./alone $name) s"; fi
  if [[ $device == gpu && -x $sanitizer ]]; then
    line+=", compute-sanitizer $("$sanitizer" --log-file log.txt ./alone $name) s"
  fi
  echo "$line, trace $(($(stat -c %s run.mlane) / 1000)) kB"
done
