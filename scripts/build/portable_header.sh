#!/bin/sh
# PABLO, portable build: this script, followed by archives of Deno and of PABLO's code.
case $0 in /*) self=$0 ;; *) self=$PWD/$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f -- "$self")
folder=${XDG_CACHE_HOME:-${HOME:?PABLO needs HOME or XDG_CACHE_HOME to unpack itself}/.cache}/pablo/@HASH@

if [ ! -f "$folder/app/main.js" ]; then
  unpack() { tail -c "+$((@HEADER_SIZE@ + $1 + 1))" "$self" | head -c "$2" | tar -xzf - -C "$staging/app"; }
  if mkdir -p "$folder" && staging=$(mktemp -d "$folder/unpacking.XXXXXX") && mkdir "$staging/app" &&
    unpack 0 @DENO_SIZE@ && unpack @DENO_SIZE@ @CODE_SIZE@; then
    # Fails, harmlessly, when another start got there first.
    mv "$staging/app" "$folder/" 2>/dev/null
  fi
  [ -z "${staging-}" ] || rm -rf "$staging"
  if [ ! -f "$folder/app/main.js" ]; then
    echo "pablo: Cannot unpack itself into \"$folder\"" >&2
    echo "Check the free disk space, or set XDG_CACHE_HOME to a folder you can write to." >&2
    exit 1
  fi
  # Each copy takes about 100 MB.
  [ "${1-}" = internal:remove-unused-builds ] || "$self" internal:remove-unused-builds </dev/null >/dev/null 2>&1
fi

# Deno cannot start in a folder that is gone, as a worktree is once its task has closed.
[ -d "$PWD" ] || cd /
# The commands that are waited for most have all their code compiled once and cached. Code that was compiled with other
# flags cannot be reused, and Deno reads through a whole cache at each start, so each has a cache of its own.
case ${1-} in
  compile | internal:guard | internal:poll | internal:run | task:list) cache=deno-${1#*:} eager=,--no-lazy ;;
  *) cache=deno eager= ;;
esac
export PABLO_PORTABLE_PATH="$self" PABLO_USER_DENO_DIR="${PABLO_USER_DENO_DIR-${DENO_DIR-}}" DENO_DIR="$folder/$cache"
exec "$folder/app/deno" run --allow-all --quiet --no-config --no-lock --no-npm --no-remote \
  "@HEAP_LIMITS@$eager" "$folder/app/main.js" "$@"
