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
