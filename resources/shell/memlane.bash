# shellcheck shell=bash
# Completion for bash. The words come from memlane's own help, so they cannot fall behind it.

_memlane_words() {
  local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]}
  if ((COMP_CWORD == 1)); then
    "$program" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'
  elif [[ $command == explain || $previous == --ignore ]]; then
    "$program" explain | cut -d' ' -f1
  elif [[ $current == -* ]]; then
    "$program" "$command" --help | grep -o '^  -[^ ]*' | tr ', ' '\n'
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    "$program" "$command" --help | sed -n "s/^  $previous \([a-z-]\+|[a-z|-]*\).*/\1/p" | tr '|' '\n'
  fi
}

_memlane() {
  mapfile -t COMPREPLY < <(compgen -W "$(_memlane_words "$@" 2>/dev/null)" -- "$2")
}

complete -o default -F _memlane memlane
