// The function `pablo` follows task:switch, and leaves a removed worktree, in which the executable could not start.

/** For bash and zsh. The keyword `function` keeps an alias of that name from being expanded. */
export const SHELL_FUNCTION = `# Written by pablo system:install. marker: pablo-function
function _pablo_leave_removed {
  [ . -ef "$PWD" ] && return
  local folder="$PWD"
  while [ -n "$folder" ] && [ ! -d "$folder" ]; do folder="\${folder%/*}"; done
  builtin cd -- "\${folder:-/}"
}

function pablo {
  local file code=0
  _pablo_leave_removed
  if [ "\${1-}" = task:switch ]; then
    file="$(command mktemp)" || return
    PABLO_SWITCH_FILE="$file" command pablo "$@" || code=$?
    if [ -s "$file" ]; then builtin cd -- "$(<"$file")" || code=$?; fi
    command rm -f -- "$file"
  else
    command pablo "$@" || code=$?
    _pablo_leave_removed
  fi
  return "$code"
}
`;

export const FISH_FUNCTION = `function __pablo_leave_removed
    command test . -ef "$PWD"; and return
    set -l folder $PWD
    while not test -d "$folder/"
        set folder (string replace -r '/[^/]*$' '' -- $folder)
    end
    cd "$folder/"
end

function pablo
    __pablo_leave_removed
    set -l code 0
    if test "$argv[1]" = task:switch
        set -l file (command mktemp); or return
        env PABLO_SWITCH_FILE=$file pablo $argv
        set code $status
        if test -s $file
            read -lz folder <$file
            cd $folder; or set code $status
        end
        command rm -f -- $file
    else
        command pablo $argv
        set code $status
        __pablo_leave_removed
    end
    return $code
end
`;
