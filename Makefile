GOLANGCI_LINT ?= golangci-lint

.PHONY: build test lint

build:
	go build -o bin/idocdb ./cmd/idocdb

test:
	go test ./...

lint:
	go vet ./...
	$(GOLANGCI_LINT) run ./...
