GOLANGCI_LINT ?= golangci-lint
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
GO_BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-X example.com/idocdb/cmd.version=$(VERSION)'
PLATFORMS = linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
FUZZTIME ?= 5m

.PHONY: build demo test race lint bench soak fuzz dist

build:
	$(GO_BUILD) -o bin/idocdb ./cmd/idocdb

demo: build
	@examples/demo.sh bin/idocdb

test:
	go test ./...

# The packages that start goroutines, or are called from several. The race detector needs a C compiler.
CONCURRENT = ./inbound ./outbound ./server ./internal/workbench ./internal/pg ./remap ./reselect ./migrations ./internal/pipeline ./internal/memory

# The tests that -short skips include the most concurrent ones, so the first line runs without it.
race:
	RAPID_CHECKS=10 go test -race -skip '^TestBrowser' $(CONCURRENT)
	GORACE=atexit_sleep_ms=0 go test -race -short ./cmd ./internal/localdb

lint:
	go vet ./...
	$(GOLANGCI_LINT) run ./...

bench: build
	go run ./internal/testtools/bench -idocdb bin/idocdb $(BENCH)

soak:
	go test ./internal/testtools/soak -count 1 -v -timeout 3h -faults 30 $(SOAK)

# Go fuzzes one target at a time.
fuzz:
	@set -e; for package in $$(go list ./...); do \
		for target in $$(go test $$package -list '^Fuzz' | grep '^Fuzz' || true); do \
			go test $$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s; \
		done; \
	done

dist:
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		name=idocdb_$(VERSION)_$$platform; \
		echo dist/$$name.tar.gz; \
		GOOS=$${platform%_*} GOARCH=$${platform#*_} $(GO_BUILD) -o dist/$$name/idocdb ./cmd/idocdb; \
		cp -R README.md CHANGELOG.md docs examples dist/$$name; \
		rm -r dist/$$name/examples/custom; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $$(command -v sha256sum || echo shasum -a 256) *.tar.gz > checksums.txt
