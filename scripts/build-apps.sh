#!/usr/bin/env bash
# Bundles the apps of testdata/apps into .tools/apps, each as NAME.js and perhaps NAME.css.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

bundle() {
  NODE_PATH=$PWD/.tools/app-libraries/node_modules .tools/app-libraries/node_modules/.bin/esbuild testdata/apps/*.jsx \
    --bundle --minify --outdir="$1" --loader:.ttf=dataurl --log-level=warning
}

npm_tools app-libraries testdata/apps
once apps "$(cat testdata/apps/* | cksum)" bundle
