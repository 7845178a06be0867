version: "2"

run:
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt
    - goimports

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
  exclusions:
    presets:
      - std-error-handling
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,*testing.B,testing.TB"
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: exported
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unexported-return
        - name: var-declaration
        - name: var-naming
    depguard:
      # The layers, from the top. Outside tests, a package imports only
      # packages of the layers below its own.
      rules:
        server:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/server/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/tune
            - example.com/idocdb/reselect
            - example.com/idocdb/remap
            - example.com/idocdb/inbound
            - example.com/idocdb/outbound
            - example.com/idocdb/internal/pipeline
            - example.com/idocdb/store
            - example.com/idocdb/internal/codec
            - example.com/idocdb/record
            - example.com/idocdb/metadata
            - example.com/idocdb/formatter
            - example.com/idocdb/internal/pgtest
            - example.com/idocdb/migrations
            - example.com/idocdb/internal/xmlscan
            - example.com/idocdb/internal/split
            - example.com/idocdb/internal/diff
            - example.com/idocdb/internal/localdb
            - example.com/idocdb/internal/charset
            - example.com/idocdb/internal/definition
            - example.com/idocdb/internal/atomicfile
            - example.com/idocdb/internal/ordergen
            - example.com/idocdb/internal/tree
        tune:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/tune/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/reselect
            - example.com/idocdb/remap
            - example.com/idocdb/inbound
            - example.com/idocdb/outbound
            - example.com/idocdb/internal/pipeline
            - example.com/idocdb/store
            - example.com/idocdb/internal/codec
            - example.com/idocdb/record
            - example.com/idocdb/metadata
            - example.com/idocdb/formatter
            - example.com/idocdb/internal/pgtest
            - example.com/idocdb/migrations
            - example.com/idocdb/internal/xmlscan
            - example.com/idocdb/internal/split
            - example.com/idocdb/internal/diff
            - example.com/idocdb/internal/localdb
            - example.com/idocdb/internal/charset
            - example.com/idocdb/internal/definition
            - example.com/idocdb/internal/atomicfile
            - example.com/idocdb/internal/ordergen
            - example.com/idocdb/internal/tree
        reselect:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/reselect/*.go"
            - "${config-path}/remap/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/inbound
            - example.com/idocdb/outbound
            - example.com/idocdb/internal/pipeline
            - example.com/idocdb/store
            - example.com/idocdb/internal/codec
            - example.com/idocdb/record
            - example.com/idocdb/metadata
            - example.com/idocdb/formatter
            - example.com/idocdb/internal/pgtest
            - example.com/idocdb/migrations
            - example.com/idocdb/internal/xmlscan
            - example.com/idocdb/internal/split
            - example.com/idocdb/internal/diff
            - example.com/idocdb/internal/localdb
            - example.com/idocdb/internal/charset
            - example.com/idocdb/internal/definition
            - example.com/idocdb/internal/atomicfile
            - example.com/idocdb/internal/ordergen
            - example.com/idocdb/internal/tree
        inbound:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/inbound/*.go"
            - "${config-path}/outbound/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/internal/pipeline
            - example.com/idocdb/store
            - example.com/idocdb/internal/codec
            - example.com/idocdb/record
            - example.com/idocdb/metadata
            - example.com/idocdb/formatter
            - example.com/idocdb/internal/pgtest
            - example.com/idocdb/migrations
            - example.com/idocdb/internal/xmlscan
            - example.com/idocdb/internal/split
            - example.com/idocdb/internal/diff
            - example.com/idocdb/internal/localdb
            - example.com/idocdb/internal/charset
            - example.com/idocdb/internal/definition
            - example.com/idocdb/internal/atomicfile
            - example.com/idocdb/internal/ordergen
            - example.com/idocdb/internal/tree
        pipeline:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/pipeline/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/internal/codec
            - example.com/idocdb/record
            - example.com/idocdb/metadata
            - example.com/idocdb/formatter
            - example.com/idocdb/internal/pgtest
            - example.com/idocdb/migrations
            - example.com/idocdb/internal/xmlscan
            - example.com/idocdb/internal/split
            - example.com/idocdb/internal/diff
            - example.com/idocdb/internal/localdb
            - example.com/idocdb/internal/charset
            - example.com/idocdb/internal/definition
            - example.com/idocdb/internal/atomicfile
            - example.com/idocdb/internal/ordergen
            - example.com/idocdb/internal/tree
        store:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/store/*.go"
            - "${config-path}/internal/codec/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/record
            - example.com/idocdb/metadata
            - example.com/idocdb/formatter
            - example.com/idocdb/internal/pgtest
            - example.com/idocdb/migrations
            - example.com/idocdb/internal/xmlscan
            - example.com/idocdb/internal/split
            - example.com/idocdb/internal/diff
            - example.com/idocdb/internal/localdb
            - example.com/idocdb/internal/charset
            - example.com/idocdb/internal/definition
            - example.com/idocdb/internal/atomicfile
            - example.com/idocdb/internal/ordergen
            - example.com/idocdb/internal/tree
        record:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/record/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/metadata
            - example.com/idocdb/formatter
            - example.com/idocdb/internal/pgtest
            - example.com/idocdb/migrations
            - example.com/idocdb/internal/xmlscan
            - example.com/idocdb/internal/split
            - example.com/idocdb/internal/diff
            - example.com/idocdb/internal/localdb
            - example.com/idocdb/internal/charset
            - example.com/idocdb/internal/definition
            - example.com/idocdb/internal/atomicfile
            - example.com/idocdb/internal/ordergen
            - example.com/idocdb/internal/tree
        metadata:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/metadata/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/formatter
            - example.com/idocdb/internal/pgtest
            - example.com/idocdb/migrations
            - example.com/idocdb/internal/xmlscan
            - example.com/idocdb/internal/split
            - example.com/idocdb/internal/diff
            - example.com/idocdb/internal/localdb
            - example.com/idocdb/internal/charset
            - example.com/idocdb/internal/definition
            - example.com/idocdb/internal/atomicfile
            - example.com/idocdb/internal/ordergen
            - example.com/idocdb/internal/tree
        formatter:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/formatter/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/internal/pgtest
            - example.com/idocdb/migrations
            - example.com/idocdb/internal/xmlscan
            - example.com/idocdb/internal/split
            - example.com/idocdb/internal/diff
            - example.com/idocdb/internal/localdb
            - example.com/idocdb/internal/charset
            - example.com/idocdb/internal/definition
            - example.com/idocdb/internal/atomicfile
            - example.com/idocdb/internal/ordergen
            - example.com/idocdb/internal/tree
        pgtest:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/pgtest/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/migrations
            - example.com/idocdb/internal/xmlscan
            - example.com/idocdb/internal/split
            - example.com/idocdb/internal/diff
            - example.com/idocdb/internal/localdb
            - example.com/idocdb/internal/charset
            - example.com/idocdb/internal/definition
            - example.com/idocdb/internal/atomicfile
            - example.com/idocdb/internal/ordergen
            - example.com/idocdb/internal/tree
        definition:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/definition/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/internal/charset
        migrations:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/migrations/*.go"
            - "${config-path}/internal/xmlscan/*.go"
            - "${config-path}/internal/split/*.go"
            - "${config-path}/internal/diff/*.go"
            - "${config-path}/internal/localdb/*.go"
            - "${config-path}/internal/charset/*.go"
            - "${config-path}/internal/atomicfile/*.go"
            - "${config-path}/internal/ordergen/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
          allow:
            - example.com/idocdb/internal/tree
        tree:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/tree/*.go"
          deny:
            - {pkg: example.com/idocdb/, desc: import only from lower layers}
