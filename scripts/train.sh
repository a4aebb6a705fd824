#!/usr/bin/env bash
# Fits the main-content model to the labelled pages in $1, and writes it into the source.
pages=$(cd "${1:?Name the folder of labelled pages: make train PAGES=DIR}" && pwd) || exit
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

[[ -x .tools/train/bin/python ]] || python3 -m venv .tools/train
.tools/train/bin/pip install -q --disable-pip-version-check -r train/requirements.txt
go build -o .tools/train/trainer ./reader/internal/trainer
.tools/train/bin/python -B train/fit.py .tools/train/trainer "$pages" reader/internal/region/model.bin
