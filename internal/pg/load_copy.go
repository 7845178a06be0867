package pg

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// copier collects rows as COPY text, table by table, and sends them all in one round trip.
type copier struct {
	byMapping map[*metadata.Mapping][]*tableCopy
	tables    []*tableCopy // those that have rows
	stores    bool         // they go into the mapped tables, and not into temporary ones
}

type tableCopy struct {
	mappedTable
	watched []*metadata.Column
	data    []byte // a CopyData message, whose header is filled in last
}

const copyHeader = 5

var tableCopies = sync.Pool{New: func() any { return new(tableCopy) }}

func (c *copier) add(id int64, document *record.Document) {
	m := document.Mapping
	tables := c.byMapping[m]
	if tables == nil {
		if c.byMapping == nil {
			c.byMapping = map[*metadata.Mapping][]*tableCopy{}
		}
		tables = make([]*tableCopy, len(m.Tables))
		c.byMapping[m] = tables
	}
	prefix := strconv.FormatInt(id, 10) + "\t"
	for i := range document.Rows {
		row := &document.Rows[i]
		t := tables[row.Table]
		if t == nil {
			t = tableCopies.Get().(*tableCopy)
			if t.mappedTable, t.watched = (mappedTable{m, m.Tables[row.Table]}), nil; c.stores && m.Distributed {
				t.watched = watchedColumns(t.table)
			}
			t.data = append(t.data[:0], make([]byte, copyHeader)...)
			tables[row.Table] = t
			c.tables = append(c.tables, t)
		}
		t.data = t.appendRow(append(t.data, prefix...), row)
	}
}

func (t *tableCopy) appendRow(dst []byte, row *record.Row) []byte {
	dst = append(strconv.AppendInt(dst, int64(row.Seq), 10), '\t')
	dst = strconv.AppendInt(dst, int64(row.Parent), 10)
	if row.Residue == nil {
		dst = append(dst, "\t\\N"...)
	} else {
		dst = hex.AppendEncode(append(dst, "\t\\\\x"...), row.Residue)
	}
	for _, value := range row.Values {
		dst = appendValue(dst, value)
	}
	switch {
	case row.NoData != nil: // XML names need no escapes
		dst = fmt.Appendf(dst, "\t{\"%s\"}", strings.Join(row.NoData, `","`))
	case t.table.NoData:
		dst = append(dst, "\t\\N"...)
	}
	for _, c := range t.watched {
		dst = appendValue(dst, row.Values[c.Index])
	}
	return append(dst, '\n')
}

var copyEscapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}

func appendValue(dst []byte, value formatter.Value) []byte {
	if !value.Valid {
		return append(dst, "\t\\N"...)
	}
	dst = append(dst, '\t')
	text, done := value.Text, 0
	for i := range len(text) {
		if escape := copyEscapes[text[i]]; escape != 0 {
			dst = append(append(dst, text[done:i]...), '\\', escape)
			done = i + 1
		}
	}
	return append(dst, text[done:]...)
}

// copyRows copies the rows and then runs the statement last, which may be empty.
func (tx *transaction) copyRows(c *copier, name tableNamer, last string) {
	if tx.send() {
		tx.fail(explainRowSecurity(c.send(tx.ctx, tx.conn.PgConn(), name, last)))
	}
}

// pgx waits for the server after each COPY. Here one query holds them all, and
// the data follows without waiting: after an error the server drops the rest.
func (c *copier) send(ctx context.Context, conn *pgconn.PgConn, name tableNamer, last string) error {
	var query strings.Builder
	messages := net.Buffers{nil}
	for _, t := range c.tables {
		columns := append(columnNames(t.table), each(t.watched, loadedColumn)...)
		fmt.Fprintf(&query, "copy %s (%s) from stdin;\n", name(t.mapping, t.table), strings.Join(columns, ", "))
		t.data[0] = 'd'
		binary.BigEndian.PutUint32(t.data[1:], uint32(len(t.data)-1))
		const copyDone = "c\x00\x00\x00\x04"
		messages = append(messages, append(t.data, copyDone...))
	}
	// pgx requires this before its raw connection is used: nothing may be buffered, or being read in the background.
	err := conn.SyncConn(ctx)
	if err != nil {
		return err
	}
	if messages[0], err = (&pgproto3.Query{String: query.String() + last}).Encode(nil); err != nil {
		return err
	}
	written := make(chan error, 1)
	go func() { // the server may send while we write, as when a trigger raises notices
		_, err := messages.WriteTo(conn.Conn())
		written <- err
	}()
	refusal, err := awaitReady(ctx, conn)
	if err != nil {
		_ = conn.Conn().Close() // ends the writer
	}
	if writeErr := <-written; err != nil || writeErr != nil {
		_ = conn.Close(ctx)
		return fmt.Errorf("copying rows: %w", errors.Join(refusal, err, writeErr))
	}
	for _, t := range c.tables {
		tableCopies.Put(t)
	}
	*c = copier{}
	return refusal
}

// awaitReady reads to the end of a query, and returns the server's error and the connection's.
func awaitReady(ctx context.Context, conn *pgconn.PgConn) (refusal, err error) {
	for {
		message, err := conn.ReceiveMessage(ctx)
		if err != nil {
			return refusal, err
		}
		switch message := message.(type) {
		case *pgproto3.ErrorResponse:
			refusal = pgconn.ErrorResponseToPgError(message)
		case *pgproto3.ReadyForQuery:
			return refusal, nil
		}
	}
}
