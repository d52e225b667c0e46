# Completion for bash, and for zsh after `autoload bashcompinit && bashcompinit`. The flags come from
# the program's own help.
_spirv_morph() {
  local word="${COMP_WORDS[COMP_CWORD]}"
  COMPREPLY=()
  [[ "$word" == -* ]] || return 0
  local flags
  flags="$("${COMP_WORDS[0]}" --help 2>/dev/null | sed -nE 's/^  (--[a-z-]+=?).*/\1/p')"
  COMPREPLY=($(compgen -W "$flags" -- "$word"))
  [[ "${COMPREPLY[*]}" != *= ]] || compopt -o nospace 2>/dev/null || true
}
complete -o default -F _spirv_morph spirv-morph spirv-morph-reduce spirv-morph-run spirv-morph-generate spirv-morph-campaign
