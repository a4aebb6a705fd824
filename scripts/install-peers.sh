#!/usr/bin/env bash
# Installs the tools that 'make bench' compares awr with into .tools. None of them is
# run here: the benchmark switches off their telemetry and update checks first.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

have npm || fail "Install Node.js, with npm."
if (($(node -p 'parseInt(process.versions.node)') < 24)); then
  have micromamba || fail "agent-browser needs Node.js 24 or later. Put that on PATH and run this again."
  [[ -x .tools/node/bin/node ]] || micromamba create -q -y -p "$PWD/.tools/node" -c conda-forge nodejs=24
  PATH=$PWD/.tools/node/bin:$PATH
fi

# Their install scripts would download browsers, and both use the installed one.
mkdir -p .tools/peers
npm install --prefix .tools/peers --ignore-scripts --no-audit --no-fund --no-update-notifier --save-exact \
  @playwright/cli@0.1.22 agent-browser@0.41.2
chmod +x .tools/peers/node_modules/agent-browser/bin/agent-browser-*

crawl4ai_version=0.9.5

install_crawl4ai() {
  python3 -m venv "$1"
  "$1/bin/pip" install -q --disable-pip-version-check "crawl4ai==$crawl4ai_version"
}

# 'crawl4ai-setup' is left out, since it would download a browser too.
once crawl4ai "$crawl4ai_version" install_crawl4ai

document_peers=(pymupdf4llm==2.2 'markitdown[docx,xlsx,pptx]==0.1.10')

install_document_peers() {
  python3 -m venv "$1"
  "$1/bin/pip" install -q --disable-pip-version-check "${document_peers[@]}"
}

once documents "${document_peers[*]}" install_document_peers
