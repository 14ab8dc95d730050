PREFIX ?= /usr/local
# Not ?=, since make has a LINT of its own.
LINT = golangci-lint
BIN := bin/mcpcensus
COMMIT := $(shell git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null)
# This takes the place of Go's own stamp, which an untracked lock would change, and with it the build whose results are reused.
LDFLAGS = -X main.commit=$(COMMIT)

# $(call flag,name,VARIABLE) gives --name and the variable's value, quoted for the shell, or nothing if it is empty.
flag = $(if $($2),--$1 '$(subst ','\'',$($2))')

.DEFAULT_GOAL := help
.PHONY: help build test lint compiler

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: compiler ## build bin/mcpcensus
	@CGO_ENABLED=1 go build -buildvcs=false -ldflags "$(LDFLAGS)" -o $(BIN) ./cmd/mcpcensus

.PHONY: demo census
demo: build ## run the whole pipeline on an invented sample, with no network
	@$(BIN) demo --dir bin/demo

census: build ## take a census: DATE=2026-08-15 [RULE=fifty] [MIRROR='DIR/{owner}/{repo}.git'] [DB=census.db] [FLAGS=]
	@$(BIN) run --locks data/locks $(call flag,date,DATE) $(call flag,rule,RULE) $(call flag,mirror,MIRROR) $(call flag,db,DB) $(FLAGS)

.PHONY: reports diff publish
reports: build ## import the published datasets, and write every stored run's report: [DB=census.db]
	@$(BIN) import $(call flag,db,DB)
	@$(BIN) report --all $(call flag,db,DB)

diff: build ## say what changed between two runs: A=2026-07-01 B=2026-08-15 [DB=census.db] [FLAGS=]
	@test -n '$(A)' -a -n '$(B)' || { echo 'name two runs, as in: make diff A=2026-07-01 B=2026-08-15' >&2; exit 2; }
	@$(BIN) diff $(call flag,db,DB) $(FLAGS) '$(A)' '$(B)'

# Each is RULE@DATE:FOLDER. A census with holes exits 3, and is published with them.
PUBLISHED := registry-400@2026-03-02:2026-03-02-registry-400 seven-trees@2026-09-07:2026-09-07-seven-trees fifty@2026-07-01:2026-07-01 fifty@2026-08-15:2026-08-15

publish: build ## take the published censuses again, and rewrite their locks, datasets and reports: [MIRROR=] [FLAGS=]
	@rm -f bin/publish.db* bin/published.db*
	@set -e; for each in $(PUBLISHED); do \
	  run=$${each%:*}; \
	  $(BIN) run --rule $${run%@*} --date $${run#*@} --db bin/publish.db --locks data/locks --out '' $(call flag,mirror,MIRROR) $(FLAGS) || test $$? = 3; \
	  $(BIN) export data/datasets/$${each#*:} --db bin/publish.db --run $$run; \
	done
	@$(MAKE) --no-print-directory reports DB=bin/published.db
	@$(BIN) review --db bin/publish.db >/dev/null

test: compiler ## run the tests
	CGO_ENABLED=1 go test ./...

lint: compiler ## run golangci-lint (v2)
	@command -v $(firstword $(LINT)) >/dev/null || { \
	  echo 'make lint needs golangci-lint v2, and $(firstword $(LINT)) was not found. Name yours with LINT=, or install it:' >&2; \
	  echo '  go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@latest' >&2; exit 1; }
	$(LINT) run ./...

.PHONY: bench bench-scale
# Where taskset can, it holds a benchmark to two cores.
BENCH = $$(taskset -c 0,1 true 2>/dev/null && echo taskset -c 0,1) go run ./internal/pipeline/bench -program $(BIN) -dir bin/bench

bench: build ## measure the fifty against tar and ripgrep: [MIRROR=] [ROUNDS=5]
	@$(BENCH) $(call flag,mirror,MIRROR) $(call flag,rounds,ROUNDS)

bench-scale: build ## measure 30,000 generated repositories against 3,000: [SCALE=30000]
	@$(BENCH) -scale $(or $(SCALE),30000)

.PHONY: accuracy
accuracy: build ## score scan against the labels of real servers, and write data/truth/score.md: [MIRROR=]
	@go run ./internal/accuracy -program $(BIN) $(call flag,mirror,MIRROR)

.PHONY: dist install completions
RELEASE = mcpcensus-$(or $(COMMIT),unknown)-$(shell go env GOOS)-$(shell go env GOARCH)
SHA256 = $$(command -v sha256sum || echo shasum -a 256)

dist: completions ## build an archive with the binary, shell completions and checksums, under dist/
	@rm -rf dist && mkdir -p dist/$(RELEASE)
	@cp -R $(BIN) bin/completions LICENSE CITATION.cff README.md docs dist/$(RELEASE)
	@cd dist/$(RELEASE) && $(SHA256) mcpcensus completions/* > SHA256SUMS
	@cd dist && tar czf $(RELEASE).tar.gz $(RELEASE) && rm -r $(RELEASE) && $(SHA256) $(RELEASE).tar.gz > SHA256SUMS
	@ls dist/*

# The shell leaves the tilde of PREFIX=~/.local alone, unless it is bash.
ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

install: completions ## install the binary and shell completions: [PREFIX=/usr/local] [DESTDIR=]
	@for folder in bin share/bash-completion/completions share/zsh/site-functions share/fish/vendor_completions.d; do \
	  mkdir -p "$(ROOT)/$$folder" || { echo 'Name a folder that you can write to, as in: make install PREFIX=~/.local' >&2; exit 1; }; \
	done
	install -m 755 $(BIN) "$(ROOT)/bin/mcpcensus"
	@install -m 644 bin/completions/mcpcensus.bash "$(ROOT)/share/bash-completion/completions/mcpcensus"
	@install -m 644 bin/completions/mcpcensus.zsh "$(ROOT)/share/zsh/site-functions/_mcpcensus"
	@install -m 644 bin/completions/mcpcensus.fish "$(ROOT)/share/fish/vendor_completions.d/mcpcensus.fish"

completions: build
	@mkdir -p bin/completions
	@set -e; for shell in bash zsh fish; do $(BIN) completion $$shell > bin/completions/mcpcensus.$$shell; done

compiler:
	@command -v go >/dev/null || { echo 'mcpcensus is written in Go, and go was not found: see https://go.dev/dl/' >&2; exit 1; }
	@set -- $$(go env CC); command -v "$$1" >/dev/null || { \
	  echo "mcpcensus needs a C compiler for its grammars and SQLite, and $$1 was not found." >&2; \
	  echo 'Install gcc or clang (apt install build-essential, xcode-select --install), or name yours with CC=.' >&2; exit 1; }
	@test -e $(BIN) || echo 'A first build compiles the C grammars and SQLite, which takes a few minutes. Later ones take seconds.' >&2

.PHONY: digests
digests: compiler ## record what each fixture gives, after adding one or raising extract.Version
	CGO_ENABLED=1 go test ./extract -run '^TestVersionRisesWithResults$$' -count=1 -update-digests

.PHONY: conformance

conformance: compiler ## install the real SDKs and record what they send [ONLY=go-sdk]
	CGO_ENABLED=1 go test ./extract -run '^TestConformance$$/($(ONLY))' -count=1 -timeout 60m -v -record
