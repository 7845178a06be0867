GOLANGCI_LINT ?= golangci-lint

.PHONY: demo build test lint

build:
	go build -o bin/idocdb ./cmd/idocdb

demo: build
	@examples/demo.sh bin/idocdb

test:
	go test ./...

lint:
	go vet ./...
	$(GOLANGCI_LINT) run ./...
