#!/usr/bin/env bash
# Runs every linter and type checker, and fails at the end if any of them did.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

PATH=$PWD/.tools/golangci/bin:$PWD/.tools/npm/node_modules/.bin:$PWD/.tools/shellcheck/bin:$PWD/.tools/python/bin:$PATH
# A cache shared with another checkout would report that one's files.
export GOLANGCI_LINT_CACHE=$PWD/.tools/golangci-cache
failed=()

check() {
  echo "$*"
  "$@" || failed+=("$1")
}

# check_files PATTERN COMMAND... runs the command on the files that match, if any do.
check_files() {
  local file files=()
  while IFS= read -r file; do files+=("$file"); done < <(sources "$1")
  ((${#files[@]} == 0)) || check "${@:2}" "${files[@]}"
}

check go vet -tags apps,realmodel,soak ./...
check golangci-lint run
check eslint --config scripts/lint/eslint.config.mjs --max-warnings 0 .
for config in scripts/lint/tsconfig*.json; do check tsc --project "$config"; done
check_files '*.sh' shellcheck --external-sources .ci/run
check_files '*.py' ruff check --config scripts/lint/ruff.toml --no-cache
check_files '*.py' ruff format --config scripts/lint/ruff.toml --no-cache --check
check_files '*.py' mypy --config-file scripts/lint/mypy.ini --cache-dir .tools/mypy-cache

((${#failed[@]} == 0)) || fail "Failed: ${failed[*]}"
