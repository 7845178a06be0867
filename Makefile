GOLANGCI_LINT ?= golangci-lint

.PHONY: bench demo build test lint

build:
	go build -o bin/idocdb ./cmd/idocdb

demo: build
	@examples/demo.sh bin/idocdb

test:
	go test ./...

bench: build
	go run ./internal/bench -idocdb bin/idocdb $(BENCH)

lint:
	go vet ./...
	$(GOLANGCI_LINT) run ./...
