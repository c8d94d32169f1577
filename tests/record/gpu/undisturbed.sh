#!/usr/bin/env bash
# undisturbed.sh MEMLANE: on a real GPU, recording must change none of undisturbed.cu's results.
set -euo pipefail
if ! "$1" doctor | grep -i '^ok  *gpu'; then
  echo "There is no GPU."
  exit 77
fi
output=$("$1" run --device gpu --timeout 60 "$(dirname "$0")/undisturbed.cu")
[[ $output == 11111 ]]
