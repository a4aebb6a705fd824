#!/usr/bin/env bash
# Installs the linters and type checkers into .tools/, out of the way of 'go build ./...'.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

golangci_version=2.12.2
python_tools=(ruff==0.17.8 mypy==2.5.0)

install_golangci() {
  # Building it takes minutes, so a prebuilt one comes first.
  if have micromamba; then
    micromamba create -q -y -p "$1" -c conda-forge "golangci-lint=$golangci_version"
  else
    GOBIN=$1/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_version"
  fi
}

install_shellcheck() {
  if have micromamba; then
    micromamba create -q -y -p "$1" -c conda-forge shellcheck
  elif on_debian; then
    apt_install shellcheck
  else
    fail "Install shellcheck with your system's package manager."
  fi
}

install_python() {
  python3 -m venv "$1"
  "$1/bin/pip" install -q --disable-pip-version-check "${python_tools[@]}"
}

mkdir -p .tools
once golangci "$golangci_version" install_golangci
npm_tools npm scripts/lint
npm_tools mcp-client scripts/mcp-client # Its types are needed to check the script that uses it.
have shellcheck || once shellcheck any install_shellcheck
[[ -z $(sources '*.py') ]] || once python "${python_tools[*]}" install_python
