#!/usr/bin/env bash
# manual.sh BIN DOCS: checks what the lesson and the view file of the pages on teaching and export give.
set -euo pipefail
PATH=$1:$PATH
docs=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export XDG_DATA_HOME=$work

# blocks LANGUAGE: the fenced blocks of that language.
blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$docs/teaching.md" "$docs/export.md"; }

(($(memlane lessons | wc -l) >= 21))

blocks cuda >bytes.cu
memlane lessons record bytes.cu
memlane export bytes.mlesson --step all -o bytes.svg
grep -q "the copy moves 4 bytes" bytes-3.svg
grep -q "the last is there too: 8" bytes-4.svg

blocks text >figure.view
cp "$docs/../resources/lessons/08-pitch-and-padding.cu" program.cu
for copy in first second; do
  memlane run --device emulated -o run.mlane program.cu 2>report.txt || (($? == 1))
  memlane export run.mlane --view figure.view -o $copy.svg
done
cmp first.svg second.svg
grep -q "memlane open lesson:pitch-and-padding" report.txt
