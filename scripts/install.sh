#!/usr/bin/env bash
# Installs PABLO: fetches one binary, checks it, and hands over to "pablo system:install".
# Runs on bash 3.2. The braces make bash read the whole script first, so a download that was cut off runs nothing.
{
  set -euo pipefail

  # The one place that holds the release address. The release workflow fills it in, and the binary reads it from here.
  RELEASES_URL=''
  DENO_VERSION=2.9.6

  usage() {
    cat <<'USAGE'
Installs PABLO into ~/.local/bin.

Usage: bash install.sh [options]

  --version <release>      a release such as v1.0.0 (default: the latest); with --from-source, a tag or branch
  --from-source <git url>  clone and build with Deno instead of downloading
  --runtime <name>         the program that runs the agents (default: one that is installed)
  --backend <name>         where the agents run
  --model <id>             the default model
  --port <n>               the dashboard's port
  --with-web               run the dashboard as a service, without asking
  --without-web            no dashboard service
  --without-scheduler      no services at all
  --without-completion     no shell completion
  -n, --no-interaction     ask nothing (implied without a terminal)
  -h, --help               show this help

PABLO_RELEASES_URL sets the address that releases come from.
USAGE
  }

  say() {
    if [ -t 2 ] && [ -z "${NO_COLOR-}" ]; then printf '\033[1m%s\033[0m\n' "$1" >&2; else printf '%s\n' "$1" >&2; fi
  }

  # fail <message> [hint] [exit code]
  fail() {
    printf 'pablo: %s\n' "$1" >&2
    [ -z "${2-}" ] || printf '%s\n' "$2" >&2
    exit "${3-1}"
  }

  has() { command -v "$1" >/dev/null 2>&1; }

  require() { has "$1" || fail "Cannot install: $1 is missing" "Install $1, then run this again."; }

  parse_options() {
    local flag value
    while [ $# -gt 0 ]; do
      flag=${1%%=*}
      case $flag in
        --version | --from-source | --runtime | --backend | --model | --port)
          if [ "$flag" != "$1" ]; then
            value=${1#*=}
          else
            value=${2-}
            [ $# -lt 2 ] || shift
          fi
          case $value in "" | -*) fail "$flag needs a value" "Add --help to see the usage." 2 ;; esac
          case $flag in
            --version) release=$value ;;
            --from-source) source_url=$value ;;
            *) install_options+=("$flag=$value") ;;
          esac
          ;;
        --with-web | --without-web | --without-scheduler | --without-completion) install_options+=("$1") ;;
        -n | --no-interaction) may_ask=false ;;
        -h | --help)
          usage
          exit 0
          ;;
        *) fail "Unknown option \"$1\"" "Add --help to see the usage." 2 ;;
      esac
      shift
    done
  }

  choose_asset() {
    local system
    system="$(uname -s) $(uname -m)"
    case $system in
      "Linux x86_64" | "Linux amd64") asset=pablo-linux-x86_64 ;;
      "Linux aarch64" | "Linux arm64") asset=pablo-linux-aarch64 ;;
      "Darwin arm64") asset=pablo-macos-arm64 ;;
      "Darwin x86_64") asset=pablo-macos-x86_64 ;;
      *) fail "Cannot install on \"$system\": there are releases for Linux and macOS, on x86-64 and ARM64" ;;
    esac
  }

  # fetch <url> <file>: prints where the redirects led. A transfer that stalls for a minute is given up.
  fetch() {
    curl --fail --silent --show-error --location --connect-timeout 30 --speed-limit 1 --speed-time 60 \
      --output "$2" --write-out '%{url_effective}' --url "$1" ||
      fail "Cannot download \"$1\"" "Nothing was installed."
  }

  # GitHub redirects "latest" to the release's page. A plain file server may hold the tag in a file of that name.
  find_latest() {
    local address
    address=$(fetch "$1/latest" "$work/latest")
    release=${address##*/}
    [ "$release" != latest ] || release=$(head -c 100 "$work/latest" | tr -d '[:space:]')
  }

  sha256() {
    if has sha256sum; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
  }

  download() {
    local base=${PABLO_RELEASES_URL:-$RELEASES_URL} tag='^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$' expected
    base=${base%/}
    [ -n "$base" ] || fail "Cannot download a release: this copy of the installer has no release address" \
      "Build with --from-source <git url>, or set PABLO_RELEASES_URL."
    require curl
    has shasum || require sha256sum
    choose_asset
    [ -n "$release" ] || find_latest "$base"
    release=v${release#v}
    [[ $release =~ $tag ]] || fail "Cannot find a release at \"$base\": \"$release\" is not a tag such as v1.0.0"

    say "Downloading PABLO $release"
    fetch "$base/download/$release/sha256sums.txt" "$work/sums" >/dev/null
    expected=$(tr -d '*\r' <"$work/sums" | sed -n "s/^\([0-9a-f]\{64\}\)  *$asset\$/\1/p")
    [ -n "$expected" ] || fail "Cannot verify \"$asset\": sha256sums.txt does not list it" "Nothing was installed."
    fetch "$base/download/$release/$asset" "$work/pablo" >/dev/null
    [ "$(sha256 <"$work/pablo")" = "$expected" ] ||
      fail "Cannot verify \"$asset\": its checksum is wrong" "Nothing was installed. Try again."
    chmod +x "$work/pablo"
    [ "$("$work/pablo" --version)" = "pablo $release" ] ||
      fail "Cannot run \"$asset\": it does not answer as PABLO $release" "Nothing was installed."
  }

  build() {
    local deno clone=(git clone --quiet) recent='^deno (2\.(9|[1-9][0-9])\.|[3-9]\.)'
    # The build needs the bundler and text imports of a recent Deno.
    if has deno && [[ $(deno --version) =~ $recent ]]; then
      deno=(deno)
    elif has npx; then
      deno=(npx -y "deno@$DENO_VERSION")
    else
      fail "Cannot build PABLO: it needs Deno 2.9 or later, or npx" "Install Deno or Node, then run this again."
    fi
    [ -z "$release" ] || clone+=(--branch "$release")
    say "Building PABLO from source"
    "${clone[@]}" -- "$source_url" "$work/source" || fail "Cannot clone \"$source_url\"" "Nothing was installed."
    (cd "$work/source" && "${deno[@]}" task --quiet build --output ../pablo) ||
      fail "Cannot build PABLO" "Nothing was installed."
  }

  # The script itself may be on standard input, so answers come from the terminal. Its own device is preferred to
  # /dev/tty, on which macOS cannot wait for keys.
  find_answers() {
    local device
    answers=/dev/null
    if [ "$may_ask" = false ] || [ ! -t 1 ]; then return; fi
    for device in "$(tty 0<&2 || true)" /dev/tty; do
      if (: <"$device") 2>/dev/null; then
        answers=$device
        return
      fi
    done
  }

  release='' source_url='' may_ask=true install_options=(--guided)
  [ $# -eq 0 ] || parse_options "$@"
  [ -d "${HOME-}" ] || fail "Cannot install: HOME is not set to a folder"
  require git

  # In the home folder, because programs may not be allowed to run from /tmp.
  work=$(mktemp -d "$HOME/.pablo-installer.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' HUP INT TERM
  if [ -n "$source_url" ]; then build </dev/null; else download </dev/null; fi

  find_answers
  "$work/pablo" system:install "${install_options[@]}" <"$answers"
  exit
}
