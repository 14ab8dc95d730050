PREFIX ?= /usr/local
LINT ?= golangci-lint
BIN := bin/mcpcensus
COMMIT := $(shell git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null)
# Stored results are reused only by the same extractor code. Go's build ids hash that code and all that it imports.
EXTRACTOR_BUILD = $$(CGO_ENABLED=1 go list -export -f '{{.BuildID}}' ./extract ./crawl/internal/archive | cksum | cut -d' ' -f1)
LDFLAGS = -X main.commit=$(COMMIT) -X mcpcensus/census.extractorBuild=$(EXTRACTOR_BUILD)

# $(call flag,name,VARIABLE) gives --name and the variable's value, quoted for the shell, or nothing if it is empty.
flag = $(if $($2),--$1 '$(subst ','\'',$($2))')

.DEFAULT_GOAL := help
.PHONY: help build test lint compiler

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: compiler ## build bin/mcpcensus
	@CGO_ENABLED=1 go build -ldflags "$(LDFLAGS)" -o $(BIN) ./cmd/mcpcensus

.PHONY: demo census
demo: build ## run the whole pipeline on an invented sample, with no network
	@$(BIN) demo --dir bin/demo

census: build ## take a census: DATE=2026-08-15 [RULE=fifty] [MIRROR='DIR/{owner}/{repo}.git'] [DB=census.db] [FLAGS=]
	@$(BIN) run --locks data/locks $(call flag,date,DATE) $(call flag,rule,RULE) $(call flag,mirror,MIRROR) $(call flag,db,DB) $(FLAGS)

test: compiler ## run the tests
	CGO_ENABLED=1 go test ./...

lint: compiler ## run golangci-lint (v2)
	$(LINT) run ./...

compiler:
	@command -v go >/dev/null || { echo 'mcpcensus is written in Go, and go was not found: see https://go.dev/dl/' >&2; exit 1; }
	@set -- $$(go env CC); command -v "$$1" >/dev/null || { \
	  echo "mcpcensus needs a C compiler for its grammars and SQLite, and $$1 was not found." >&2; \
	  echo 'Install gcc or clang (apt install build-essential, xcode-select --install), or name yours with CC=.' >&2; exit 1; }
	@test -e $(BIN) || echo 'A first build compiles the C grammars and SQLite, which takes a few minutes. Later ones take seconds.' >&2
