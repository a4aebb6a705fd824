VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: build install docs test test-apps lint dist bench train eval test-model soak

build:
	go build .

# Names the commit even where Go is told not to, or cannot find it.
install:
	go install -ldflags '-X awr/cmd.version=$(VERSION)' .

# Writes docs/flags.md from the commands' own help.
docs:
	go test ./cmd -run '^TestFlagReference$$' -count 1 -update

test: build
	scripts/install-test-deps.sh
	go test -timeout 30m ./...
	go test -race ./research

# Does a task in each of the apps of testdata/apps, which are built on real UI libraries.
test-apps:
	scripts/build-apps.sh
	go test -tags apps -run '^TestApp' -count 1 ./browser

lint:
	scripts/install-linters.sh
	scripts/lint.sh

dist:
	scripts/dist.sh $(VERSION) $(PLATFORMS)

# BENCH names the benchmarks to run, as in 'make bench BENCH=cold-render'. The default is all.
# PAGES names a folder of real pages, html/*.html.gz, for bulk-cpu and bulk-jobs.
# SAMPLES names a folder of API descriptions, NAME.FORMAT.json.gz, for api-import.
# SITE names a folder of HTML for crawl. ARGS holds more flags: see 'go run ./scripts/bench -h'.
bench: build
	go run ./scripts/bench -pages '$(PAGES)' -samples '$(SAMPLES)' -site '$(SITE)' -documents '$(DOCUMENTS)' $(ARGS) $(BENCH)

# PAGES names a folder of labelled pages: see docs/classifier.md.
train:
	scripts/train.sh $(PAGES)

# QUESTIONS names a file of questions and answers, and ARGS holds flags for 'awr search':
# see docs/research.md. It spends tokens.
eval: build
	go run ./scripts/bench/eval -questions '$(QUESTIONS)' -- $(ARGS)

# Runs awr against a real llama-server, which the first run installs with a small model.
test-model:
	scripts/test-model.sh

# Eight clients make ACTIONS actions over HTTP while Chrome is killed twice. Linux only.
ACTIONS ?= 2000
soak:
	go test -tags soak -run '^TestSoak$$' -count 1 -timeout 1h -v ./internal/e2e -actions $(ACTIONS)
