#!/usr/bin/env bash
# Fits the main-content models to the named folders of labelled pages and to some of Debian's
# manuals, and to harder copies of both, and writes them into the source.
: "${1:?Name the folders of labelled pages: make train PAGES=DIR}"
folders=()
for folder; do
	folders+=("$(cd "$folder" && pwd)") || exit
done
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

[[ -x .tools/train/bin/python ]] || python3 -m venv .tools/train
.tools/train/bin/pip install -q --disable-pip-version-check -r scripts/train/requirements.txt
go build -o .tools/train/trainer ./reader/internal/trainer
manuals=.tools/train/manuals
[[ $manuals/truth.jsonl.gz -nt scripts/train/manuals.py ]] || python3 -B scripts/train/manuals.py "$manuals"
variants=.tools/train/variants
python3 -B scripts/train/variants.py "$variants" "${folders[@]}" "$manuals"
.tools/train/bin/python -B scripts/train/fit.py .tools/train/trainer reader/internal/region "${folders[@]}" "$manuals" "$variants"
