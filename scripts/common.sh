# shellcheck shell=bash
# Shared by the other scripts, which then run from the root of the checkout.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

have() { command -v "$1" >/dev/null; }

fail() {
  echo "$*" >&2
  exit 1
}

# Ubuntu does not count: it names its packages differently, and its Chromium is a snap.
on_debian() { grep -qsx 'ID=debian' /etc/os-release; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# apt_install PACKAGE... installs those that are missing.
apt_install() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}..." >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}" >/dev/null
}

# sources PATTERN... lists the project's files, committed or not.
sources() { git ls-files --cached --others --exclude-standard -- "$@"; }

# once NAME VERSION COMMAND... fills .tools/NAME, unless it already holds that version.
once() {
  local dir=$PWD/.tools/$1 version=$2
  [[ $(cat "$dir.version" 2>/dev/null) != "$version" ]] || return 0
  echo "Installing .tools/$1..." >&2
  rm -rf "$dir" "$dir.version"
  "${@:3}" "$dir"
  echo "$version" >"$dir.version"
}

# npm_tools NAME FOLDER fills .tools/NAME with the packages that the folder's lock file names.
npm_tools() { once "$1" "$(cksum <"$2/package-lock.json")" install_npm "$2"; }

install_npm() {
  have npm || fail "Install Node.js 20 or later, with npm."
  mkdir -p "$2"
  cp "$1/package.json" "$1/package-lock.json" scripts/.npmrc "$2"
  npm ci --prefix "$2" --ignore-scripts --loglevel=error
}
