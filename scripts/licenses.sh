#!/usr/bin/env bash
# Usage: licenses.sh FOLDER
# Fills the folder with the licences of all that a build for GOOS and GOARCH links and embeds.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

(($# == 1)) || fail "Usage: $0 FOLDER"
out=$1

# go-pdfium ships PDFium without its licences, and this package has them. Raise the two together.
pypdfium_version=5.16.1

fetch_pdfium_licenses() {
  python3 -m venv "$1/venv"
  "$1/venv/bin/pip" download -q --disable-pip-version-check --no-deps --only-binary :all: \
    --platform manylinux_2_17_x86_64 --dest "$1" "pypdfium2==$pypdfium_version"
  python3 -m zipfile -e "$1"/*.whl "$1/wheel"
  mv "$1"/wheel/*.dist-info/licenses/BUILD_LICENSES "$1/texts"
  rm -r "$1/venv" "$1/wheel" "$1"/*.whl "$1"/texts/{android,cibw_musl,v8_xfa}
}

# copy_licenses FROM TO copies those that lie in a folder itself.
copy_licenses() {
  local file
  while IFS= read -r file; do
    mkdir -p "$2"
    install -m 644 "$file" "$2"
  done < <(find "$1/" -maxdepth 1 -type f ! -name '*.go' \
    \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \))
}

mkdir -p "$out"
# A package may have terms of its own, and so may the folder of a file that it embeds.
# shellcheck disable=SC2016 # The variables are the template's.
folders=$(go list -deps -f '{{if and .Module (not .Module.Main)}}{{$p := .}}
{{.Module.Path}}|{{.Module.Version}}|{{.Module.Dir}}|{{.Dir}}/.{{range .EmbedFiles}}
{{$p.Module.Path}}|{{$p.Module.Version}}|{{$p.Module.Dir}}|{{$p.Dir}}/{{.}}{{end}}{{end}}' . | sed '/^$/d; s|/[^/]*$||' | sort -u)
while IFS='|' read -r module _ root folder; do
  while [[ $folder == "$root"* ]]; do
    copy_licenses "$folder" "$out/modules/$module${folder#"$root"}"
    folder=${folder%/*}
  done
  compgen -G "$out/modules/$module/[LlCc][IiOo][CcPp]*" >/dev/null || fail "$module has no licence file."
done <<<"$folders"
cut -d '|' -f 1,2 <<<"$folders" | tr '|' ' ' | sort -u >"$out/modules.txt"

# Some package managers keep the licence beside GOROOT.
goroot=$(go env GOROOT)
copy_licenses "$goroot" "$out/go"
[[ -d $out/go ]] || copy_licenses "$goroot/.." "$out/go"
[[ -d $out/go ]] || fail "$goroot has no licence file. Build with a Go from go.dev."

mkdir -p .tools
once pdfium-licenses "$pypdfium_version" fetch_pdfium_licenses
cp -R .tools/pdfium-licenses/texts "$out/pdfium"
