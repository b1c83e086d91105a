# Completion of pablo for bash. marker: pablo-completion
_pablo() {
  # COMP_WORDS is split at ":" and "=", which command names and options hold, so the line is split here.
  local line=${COMP_LINE:0:COMP_POINT} words candidate
  read -r -a words <<<"$line"
  case $line in *[[:space:]]) words+=("") ;; esac

  # Bash replaces only what follows the last of those characters.
  local current=${words[${#words[@]} - 1]} breaks=${COMP_WORDBREAKS//[^:=]/} kept=
  [ -z "$breaks" ] || kept=${current%"${current##*["$breaks"]}"}

  COMPREPLY=()
  while IFS=$'\t' read -r candidate _; do
    if [ "$candidate" = :files ]; then
      compopt -o default 2>/dev/null
      return 0
    fi
    COMPREPLY+=("$(printf %q "${candidate#"$kept"}")")
  done < <(pablo internal:complete -- "${words[@]:1}" 2>/dev/null)
}

# Bash 3.2 has no compopt, so there file names are offered whenever nothing else is.
if type compopt >/dev/null 2>&1; then complete -F _pablo pablo; else complete -o default -F _pablo pablo; fi
