#compdef pablo
# Completion of pablo for zsh. marker: pablo-completion
_pablo() {
  local -a lines candidates
  local line
  lines=(${(f)"$(pablo internal:complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if [[ $lines[1] == :files ]]; then
    compset -P '--*='
    _files
    return
  fi
  for line in $lines; do
    line=${line//:/\\:}
    candidates+=("${line/$'\t'/:}")
  done
  _describe pablo candidates
}

# Loaded from fpath, this file is the function's first call. Sourced, it only registers it.
if [[ $funcstack[1] == _pablo ]]; then _pablo "$@"; else compdef _pablo pablo; fi
