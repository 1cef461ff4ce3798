# Completion for bash, and for zsh after bashcompinit. The words come from mercer's own help.
_mercer() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(--[a-z-]*\).*/\1/p')
  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == @(--recipe|recipes) ]]; then
    choices=$("$1" recipes | cut -d' ' -f1)
  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == stages ]]; then
    choices=$("$1" stages | sed -n 's/^\([a-z0-9]\+\).*/\1/p')
  fi
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _mercer mercer
