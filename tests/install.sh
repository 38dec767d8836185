#!/bin/sh
# Installs what the tests and benchmarks need, or says how to.
set -eu
cd "$(dirname "$0")/.."

have() { command -v "$1" >/dev/null 2>&1; }

debian() {
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  if ! have apt-get || ! { [ -z "$sudo" ] || have sudo; }; then
    echo "Please install: $*" >&2
    exit 1
  fi
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

case "$1" in
browser)
  for name in "${CHROME:-}" chromium chromium-browser google-chrome google-chrome-stable \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if have "$name"; then exit 0; fi
  done
  echo "No Chromium or Chrome found. Set CHROME if yours is somewhere unusual." >&2
  debian chromium
  ;;
firefox)
  have firefox-esr || have firefox || debian firefox-esr
  ;;
manuals)
  for path in /usr/share/doc/postgresql-doc-15/html /usr/share/doc/python3.11/html /usr/share/doc/sqlite3/lang.html; do
    [ -e "$path" ] || missing=1
  done
  { [ -z "${missing:-}" ] && have wget && have wget2; } || debian postgresql-doc-15 python3.11-doc sqlite3-doc wget wget2
  ;;
linter)
  # A packaged build takes seconds, and compiling it takes minutes.
  if have micromamba; then
    micromamba create -q -y -p "$PWD/.tools/lint" -c conda-forge golangci-lint=2.12.2
  else
    GOBIN="$PWD/.tools/lint/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
  fi
  ;;
esac
