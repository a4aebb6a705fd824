#!/usr/bin/env bash
# Fits the main-content model to the labelled pages in $1, and writes it into the source.
pages=$(cd "${1:?Name the folder of labelled pages: make train PAGES=DIR}" && pwd) || exit
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

[[ -x .tools/train/bin/python ]] || python3 -m venv .tools/train
.tools/train/bin/pip install -q --disable-pip-version-check -r scripts/train/requirements.txt
go build -o .tools/train/trainer ./reader/internal/trainer
.tools/train/bin/python -B scripts/train/fit.py .tools/train/trainer "$pages" reader/internal/region/model.bin
