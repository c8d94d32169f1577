#!/usr/bin/env bash
# From a small source to its report on the emulated device, beside nvcc's own time for the same source.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export XDG_CACHE_HOME=$work/cache

cat >program.cu <<'SOURCE'
#include <cstdio>
__global__ void square(float* values) { values[threadIdx.x] *= values[threadIdx.x]; }
int main() {
  float values[256];
  for (int i = 0; i < 256; ++i) values[i] = i;
  float* onDevice;
  cudaMalloc(&onDevice, sizeof values);
  cudaMemcpy(onDevice, values, sizeof values, cudaMemcpyHostToDevice);
  square<<<1, 256>>>(onDevice);
  cudaMemcpy(values, onDevice, sizeof values, cudaMemcpyDeviceToHost);
  printf("%g\n", values[255]);
  cudaFree(onDevice);
}
SOURCE

nvcc=$(memlane doctor | sed -n 's/^ok  *nvcc .* at //p')
hyperfine --shell none --warmup 1 --runs 8 --export-json times.json --style none \
  --prepare true --command-name "nvcc alone" "'$nvcc' program.cu" \
  --prepare "rm -rf cache" --command-name "memlane run, new source" "memlane run --device emulated program.cu" \
  --prepare true --command-name "memlane run, unchanged" "memlane run --device emulated program.cu"
jq -r '.results[] | "\(.command): \(.median * 1000 | round) ms, \((.user + .system) * 1000 | round) ms of CPU"' times.json
