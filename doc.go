// Package idocdb loads XML business documents, SAP IDocs and logs into typed PostgreSQL
// tables, and writes them back out byte for byte. The command is in cmd/idocdb.
//
// This package has no code. These are the ones to import, in the order of use:
//
//   - [example.com/idocdb/metadata] reads a mapping, which says how elements become tables and columns.
//   - [example.com/idocdb/tune] infers mappings from samples, and proposes changes to them.
//   - [example.com/idocdb/store] opens a database, registers mappings, and searches and erases documents.
//   - [example.com/idocdb/reselect] tests a mapping on samples, and leaves nothing behind.
//   - [example.com/idocdb/inbound] loads messages, and replays rejects.
//   - [example.com/idocdb/outbound] exports, verifies and dispatches documents.
//   - [example.com/idocdb/remap] converts stored documents to a changed mapping.
//   - [example.com/idocdb/compare] compares two sets of documents, without a database.
//   - [example.com/idocdb/evolve] changes the mappings as documents need, while it loads them.
//
// These are needed less often:
//
//   - [example.com/idocdb/formatter] is the language of formats. Register your own steps there.
//   - [example.com/idocdb/record] has the types that the others share, such as inputs and problems.
//   - [example.com/idocdb/finding] describes a difference, for reselect, compare and outbound.
//   - [example.com/idocdb/server] is the HTTP service, and [example.com/idocdb/cmd] the command line.
//   - [example.com/idocdb/migrations] creates the catalog. Opening a store does that too.
package idocdb
