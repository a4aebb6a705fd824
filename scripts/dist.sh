#!/usr/bin/env bash
# Usage: dist.sh VERSION OS/ARCH...
# Writes an archive for each platform to dist/, with their checksums.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

(($# >= 2)) || fail "Usage: $0 VERSION OS/ARCH..."
version=$1
shift

rm -rf dist
mkdir -p dist/completions
CGO_ENABLED=0 go build -trimpath -o dist/host/ .
dist/host/awr completion bash >dist/completions/awr.bash
dist/host/awr completion zsh >dist/completions/_awr
dist/host/awr completion fish >dist/completions/awr.fish
dist/host/awr completion powershell >dist/completions/awr.ps1

for platform in "$@"; do
  os=${platform%/*} arch=${platform#*/}
  name=awr-$version-$os-$arch
  mkdir -p "dist/$name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch \
    go build -trimpath -ldflags "-s -w -X awr/cmd.version=$version" -o "dist/$name/" .
  sources README.md CHANGELOG.md 'LICENSE*' 'NOTICE*' docs examples | tar -cf - -T - | tar -xf - -C "dist/$name"
  cp -R dist/completions "dist/$name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch scripts/licenses.sh "dist/$name/licenses"
  if [[ $os == windows ]]; then
    have zip || { on_debian && apt_install zip; } || fail "Install zip, for the Windows archives."
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -czf "dist/$name.tar.gz" -C dist "$name"
  fi
  rm -r "dist/$name"
done
rm -r dist/completions dist/host
(cd dist && shasum -a 256 awr-* | tee SHA256SUMS)
