VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX  ?= /usr/local
WASM    := GOOS=js GOARCH=wasm
NPX     := www/node_modules/.bin
LINT    := .tools/lint/bin/golangci-lint
STRIP   := -s -w
LDFLAGS := $(STRIP) -X main.version=$(VERSION)

# With the same flags everywhere, the build, the linters and the tests share compiled packages.
export GOFLAGS     += -trimpath
export CGO_ENABLED := 0

sources   = $(shell find $(1) -type f ! -name '*_test.go' ! -path '*/testdata/*' ! -path 'www/src/gen/*')
CORE     := $(call sources,core) go.mod go.sum
ADAPTERS := $(call sources,wasm)
SHAPES   := $(filter %/api.go,$(CORE) $(ADAPTERS))
PROGRAMS := $(patsubst wasm/cmd/%,www/dist/%.wasm,$(wildcard wasm/cmd/*))
DEMO     := www/dist/demo/index.html
SITE     := $(PROGRAMS) www/dist/spinneret.js $(DEMO)
MODULES  := www/node_modules/.package-lock.json

.PHONY: run build site install dist test test-firefox test-manuals conformance bench screenshot lint format clean
.DELETE_ON_ERROR:

run: build
	bin/spinneret

build: bin/spinneret

site: $(SITE)

# Not every shell expands the tilde in PREFIX=~/.local.
install: INSTALL_TO = $(patsubst ~/%,$(HOME)/%,$(PREFIX))/bin
install: build
	install -d "$(DESTDIR)$(INSTALL_TO)"
	install -m 755 bin/spinneret "$(DESTDIR)$(INSTALL_TO)/spinneret"

dist: site
	rm -rf dist
	go run ./tests/dist $(VERSION)

$(MODULES): www/package-lock.json
	cd www && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

# The engine is all that a first crawl waits for. It leaves out what parser.wasm can do on demand,
# and inlines only in the packages that touch every byte, which saves another 100 KB.
HOT := runtime internal/... sync/... math/bits bytes strings unicode/utf8 encoding/binary golang.org/x/net/html \
       github.com/cespare/... $(addprefix spinneret/core/,document weburl wire crawl)
www/dist/engine.wasm: FLAGS := -tags slim -gcflags=all=-l $(HOT:%=-gcflags=%=)

www/dist/%.wasm: $(CORE) $(ADAPTERS) .tools/bin/reloop
	$(WASM) go build $(FLAGS) -ldflags='$(STRIP)' -o .tools/$(@F) ./wasm/cmd/$*
	.tools/bin/reloop .tools/$(@F) $@

.tools/bin/reloop: $(wildcard wasm/reloop/*.go)
	go build -o $@ ./wasm/reloop
	@touch $@

www/src/gen/.made: $(SHAPES) www/typegen/main.go
	rm -rf $(@D) && mkdir -p $(@D)
	go run ./www/typegen $(@D) $(SHAPES)
	@touch $@

www/dist/spinneret.js: $(call sources,www/src www/static) www/src/gen/.made www/build.mjs $(MODULES)
	cd www && node build.mjs "$$(go env GOROOT)/lib/wasm/wasm_exec.js"
	$(NPX)/tsc -p www/tsconfig.types.json

$(DEMO): $(call sources,www/demo)
	rm -rf $(@D)
	go run ./www/demo $(@D)

bin/spinneret: $(SITE) $(CORE) www/index.html $(wildcard www/*.go www/serve/*.go www/serve/*/*.go)
	go build -ldflags='$(LDFLAGS)' -o $@ ./www/serve
	@touch $@

$(LINT):
	tests/install.sh linter

lint: $(LINT) $(MODULES) www/src/gen/.made
	$(LINT) run --build-tags firefox,manuals ./core/... ./www/... ./tests/... ./wasm/reloop
	$(WASM) $(LINT) run ./wasm/... ./tests/crawl/contract/
	cd tests/peers && ../../$(LINT) run ./...
	$(NPX)/biome ci --error-on-warnings .
	$(NPX)/tsc -p www

format: $(MODULES)
	gofmt -w core wasm tests www/*/
	$(NPX)/biome check --write .

test: build lint
	tests/install.sh browser
	CGO_ENABLED=1 go test -vet=off -race ./core/... ./www/... ./wasm/reloop
	go test -vet=off -tags slim -run Slim ./core/document
	go test -vet=off -count=1 -timeout 20m ./tests/...

test-firefox: build
	tests/install.sh firefox
	go test -count=1 -tags firefox ./tests/firefox

test-manuals: build
	tests/install.sh browser && tests/install.sh manuals
	go test -run '^$$' -bench SkimChangesNothing -benchtime 1x ./core/document
	go test -count=1 -tags manuals -run Manual ./tests/crawl ./tests/export

conformance:
	go run ./tests/conformance $(SUITES)

# BENCH takes the flags and section names of tests/bench.
bench: build
	tests/install.sh browser && tests/install.sh manuals
	cd tests/peers && go build -o ../../.tools/bin/colly ./colly
	go run ./tests/bench $(BENCH)

screenshot: build
	go run ./tests/screenshot docs/screenshot.png

clean:
	rm -rf bin dist www/src/gen www/dist/*
