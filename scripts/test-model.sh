#!/usr/bin/env bash
# Starts a real llama-server on a loopback port, and runs the tests with the build tag
# 'realmodel' against it. Arguments go to 'go test'.
#
#   MODEL_FILE     a GGUF file. The default is SmolLM2-135M-Instruct, fetched into .tools
#   MODEL_THREADS  how many threads the server uses (2)
[[ -z ${MODEL_FILE:-} || $MODEL_FILE == /* ]] || MODEL_FILE=$PWD/$MODEL_FILE
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

PATH=$PATH:$PWD/.tools/llama/bin
if ! have llama-server; then
  have micromamba || fail "Install llama.cpp, so that llama-server is on PATH, or micromamba."
  micromamba create -q -y -p "$PWD/.tools/llama" -c conda-forge 'llama.cpp=*=cpu*'
fi

model=${MODEL_FILE:-.tools/model/SmolLM2-135M-Instruct.gguf}
if [[ ! -f $model ]]; then
  [[ -z ${MODEL_FILE:-} ]] || fail "MODEL_FILE: there is no $model."
  [[ -x .tools/model/bin/pip ]] || python3 -m venv .tools/model
  .tools/model/bin/pip install -q --disable-pip-version-check gguf==0.19.0 huggingface-hub==2.8.0 safetensors==0.8.0
  .tools/model/bin/python -B scripts/make_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct "$model"
fi

# With port 0 the system picks a free one, and the server logs it once the model is loaded.
mkdir -p .tools
log=.tools/llama-server.log
: >"$log"
llama-server --model "$model" --host 127.0.0.1 --port 0 --threads "${MODEL_THREADS:-2}" \
  --ctx-size 8192 --parallel 1 --seed 1 >>"$log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null && wait "$server" || true' EXIT
until address=$(grep -om1 'server is listening on http://[0-9.:]*' "$log"); do
  kill -0 "$server" 2>/dev/null || fail "llama-server did not start: see $log."
  sleep 0.2
done

AWR_TEST_MODEL_URL=${address##* }/v1 go test -tags realmodel -run '^TestRealModel' -count 1 -timeout 30m -v "$@" ./internal/e2e
