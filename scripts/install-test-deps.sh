#!/usr/bin/env bash
# Installs what 'go test ./...' needs and this machine lacks. It expects ./awr to be built.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

read -ra packages <<<"$(grep -v '^#' scripts/debian-test-packages.txt | xargs)"

if on_debian; then
  have node || packages+=(nodejs)
  have npm || packages+=(npm)
  apt_install "${packages[@]}"
else
  echo "This is not Debian. If a test misses a program, install your system's equivalent of: ${packages[*]}" >&2
fi

npm_tools mcp-client scripts/mcp-client
npm_tools axe scripts/axe

# This fetches the Playwright driver, and Node.js and Chromium if they are still missing.
./awr doctor --install
