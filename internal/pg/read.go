package pg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Documents are read in batches that end at either of these limits.
const (
	batchDocuments = 500
	batchBytes     = 2 << 20
)

// Document is a stored document.
type Document struct {
	record.Document
	Message    *record.Message // nil if it was written in SQL
	Position   int
	Key        string
	HasKey     bool          // else it is identified by its content
	Digest     record.Digest // of its export before any edit; zero if it was written in SQL
	Content    record.Digest // and Occurrence identify it if it has no key
	Occurrence int
	Missing    bool // it is in the catalog, and its row in the table document is gone

	packed    packedRows
	identity  record.Digest
	messageID int64
	weight    int // see record.Arrival
	envelope  int // the size of its message's
}

// read reads the documents until the transaction fails.
func (s scope) read(tx *transaction, visit func([]*Document)) {
	s.declareSelection(tx)
	var pending []*Document
	var message *record.Message // the last one read, which may continue in the next batch
	for exhausted := false; tx.send(); {
		if len(pending) < batchDocuments && !exhausted {
			fetched := s.fetch(tx)
			pending, exhausted = slices.Concat(pending, fetched), len(fetched) < fetchSize
		}
		if len(pending) == 0 {
			checkUnmoved(tx, s.mappings)
			tx.exec("close selection")
			return
		}
		batch := slices.Clone(pending[:s.batchEnd(pending)])
		clear(pending[:len(batch)])
		pending = pending[len(batch):]
		fillMessages(tx, batch, message)
		message = batch[len(batch)-1].Message
		s.fillRows(tx, batch)
		if checkUnmoved(tx, s.mappings); tx.send() {
			visit(batch)
		}
	}
}

func (s scope) declareSelection(tx *transaction) {
	tx.exec("set local jit = off", "set local cursor_tuple_fraction = 1", searchPath(s.mappings))
	s.checkIDs(tx)
	order := "m.id"
	if s.ByArrival {
		order = "coalesce(m.id, (select message from idocdb.documents where id < s.id and message is not null order by id desc limit 1), 0), m.id"
	}
	runSelection(tx, `
		declare selection no scroll cursor for
		select s.id, s.mapping, s.missing, coalesce(m.id, 0), coalesce(d.position, 0), coalesce(d.weight, 0),
			coalesce(octet_length(m.envelope), 0), coalesce(d.key, ''), d.key is not null, d.identity, d.digest, d.content, coalesce(d.occurrence, 0),
			`+isFromFormat1+`
		from (`+s.query()+`) s
		left join idocdb.documents d on d.id = s.id
		left join idocdb.messages m on m.id = d.message
		order by `+order+`, d.position, s.id`)
	tx.exec(byIndex)
}

// runSelection runs a statement that has a user's condition. ExecParams takes one statement only, whatever the condition holds.
func runSelection(tx *transaction, statement string) {
	if tx.send() {
		if _, err := tx.conn.PgConn().ExecParams(tx.ctx, statement, nil, nil, nil, nil).Close(); err != nil {
			tx.fail(fmt.Errorf("selecting documents: %w", err))
		}
	}
}

func (s scope) checkIDs(tx *transaction) {
	if s.IDs == nil {
		return
	}
	var absent int64
	s.Where, s.WithResidue, s.Only = "", false, nil
	tx.query(`select unnest($1::bigint[]) except select id from (`+s.query()+`) s order by 1 limit 1`, pgx.QueryExecModeExec, s.IDs).
		each([]any{&absent}, func() { tx.fail(NoDocument(absent)) })
}

const fetchSize = 2000

func (s scope) fetch(tx *transaction) (documents []*Document) {
	var d Document
	var mapping int
	columns := []any{&d.ID, &mapping, &d.Missing, &d.messageID, &d.Position, &d.weight, &d.envelope,
		&d.Key, &d.HasKey, fromUUID(&d.identity), fromUUID(&d.Digest), fromUUID(&d.Content), &d.Occurrence, &d.FromFormat1}
	tx.query(fmt.Sprintf("fetch %d from selection", fetchSize)).each(columns, func() {
		d.Mapping = s.mappings[mapping]
		documents = append(documents, new(d))
	})
	return documents
}

// batchEnd returns how many of the documents make a batch.
func (s scope) batchEnd(documents []*Document) int {
	size, limit := 0, batchBytes
	if s.Packed { // they take less memory, and the server plans its queries half as often
		limit *= 2
	}
	for i, d := range documents {
		if i == batchDocuments || size >= limit {
			return i
		}
		size += d.weight
		if i > 0 && d.messageID != documents[i-1].messageID {
			size += d.envelope
		}
	}
	return len(documents)
}

// fillMessages gives each message one pointer, even across batches.
func fillMessages(tx *transaction, batch []*Document, last *record.Message) {
	var ids []int64
	for _, d := range batch {
		if d.messageID != 0 && (last == nil || d.messageID != last.ID) {
			ids = append(ids, d.messageID)
		}
	}
	messages := readMessages(tx, slices.Compact(ids))
	if last != nil {
		messages[last.ID] = last
	}
	for _, d := range batch {
		d.Message = messages[d.messageID]
	}
}

func (s scope) fillRows(tx *transaction, batch []*Document) {
	if s.WithoutRows {
		return
	}
	for _, d := range batch {
		d.packed.data = make([]byte, 0, min(d.weight/2, 64<<10)) // a guess that saves most of the growing
	}
	readRows(tx, inSchema, s.tables, batch, s.Packed)
}

// Selection chooses documents.
type Selection = record.Selection

// RejectFilter chooses rejects.
type RejectFilter = record.RejectFilter

// Query is a selection, and how to read it.
type Query struct {
	Selection
	WithResidue bool // only the documents that have a residue in some row
	WithMissing bool // also the documents of the catalog whose row in the table document is gone
	WithoutRows bool // read only what the catalog knows of them
	Packed      bool // leave the rows to an [Unpacker]
	ByArrival   bool // a document without a message follows the message that was loaded before it, and does not come last
	// Only, unless it is nil, has the documents that may be chosen, by mapping. They need not exist.
	Only map[string][]int64
}

// selected returns the mappings whose documents may be chosen.
func (c *Catalog) selected(tx *transaction, sel Selection) []*metadata.Mapping {
	if sel.Type != "" {
		m, err := c.Type(sel.Type)
		if tx.fail(err); err != nil {
			return nil
		}
		return []*metadata.Mapping{m}
	}
	if sel.Where != "" && len(c.Mappings) > 1 {
		tx.fail(errors.New("a condition can use the columns of only one type; add --type with one of: " + strings.Join(names(c.Mappings), ", ")))
	}
	return c.Mappings
}

// query returns a statement that gives the id, the mapping's index and whether
// it is missing, for each document of the selection.
func (s scope) query() string {
	parts := []string{"select 0::bigint as id, 0 as mapping, false as missing where false"}
	for i, m := range s.mappings {
		document := inSchema(m, m.Tables[0])
		from := document
		if s.Where != "" { // in a subquery, so that an unbalanced parenthesis or OR cannot widen the rest
			from = "(select _doc from " + document + " where\n" + s.Where + "\n) chosen"
		}
		part := fmt.Sprintf("select _doc, %d, false from %s where %s", i, from, amongIDs("_doc", s.IDs))
		if s.Only != nil {
			part += " and " + amongIDs("_doc", append([]int64{}, s.Only[m.Name]...))
		}
		if s.WithResidue {
			tables := filter(s.tables, func(t mappedTable) bool { return t.mapping == m })
			withResidue := each(tables, func(t mappedTable) string {
				return "select _doc from " + t.name() + " where _residue is not null and " + amongIDs("_doc", s.IDs)
			})
			part += " and _doc in (" + strings.Join(withResidue, " union all ") + ")"
		}
		parts = append(parts, part)
		if s.WithMissing && s.Where == "" {
			parts = append(parts, fmt.Sprintf("select id, %d, true from (%s) gone", i, missingIDs(m, s.IDs)))
		}
	}
	return strings.Join(parts, "\nunion all ")
}

// missingIDs returns a query for the documents of the catalog that have no row in the table document. If ids is nil, it looks at all documents of the mapping.
func missingIDs(m *metadata.Mapping, ids []int64) string {
	return fmt.Sprintf("select id from idocdb.documents where mapping = %s and %s except select _doc from %s where %s",
		literal(m.Name), amongIDs("id", ids), inSchema(m, m.Tables[0]), amongIDs("_doc", ids))
}

func amongIDs(column string, ids []int64) string {
	if ids == nil {
		return "true"
	}
	return column + " = any(" + idArray(ids) + ")"
}

func idArray(ids []int64) string {
	return "'{" + strings.Join(each(ids, func(id int64) string { return strconv.FormatInt(id, 10) }), ",") + "}'::bigint[]"
}

// searchPath lets a condition name the type's other tables without their schema.
func searchPath(mappings []*metadata.Mapping) string {
	if len(mappings) != 1 {
		return "select"
	}
	return "select set_config('search_path', " + literal(identifier(mappings[0].Name)+", ") + " || current_setting('search_path'), true)"
}

// Orphans lists the tables that have orphans in the selected documents.
func (s *Snapshot) Orphans(ctx context.Context) (found []record.Orphans, _ error) {
	among := amongIDs("_doc", s.scope.IDs) // also finds rows of documents that no longer exist
	if s.scope.Where != "" {
		among = "_doc in (select id from (" + s.scope.query() + ") s)"
	}
	err := s.use(ctx, func(tx *transaction) { found = s.scope.findOrphans(tx, among) })
	return found, err
}

// findOrphans looks among the rows that meet a condition.
func (s scope) findOrphans(tx *transaction, among string) []record.Orphans {
	tx.exec("set local enable_seqscan = on", searchPath(s.mappings))
	found := []record.Orphans{}
	for _, t := range filter(s.tables, func(t mappedTable) bool { return t.table.Parent != nil }) {
		orphans := fmt.Sprintf("from %s c where not exists (select from %s p where (p._doc, p._seq) = (c._doc, c._parent))",
			t.name(), inSchema(t.mapping, t.table.Parent))
		o := record.Orphans{Mapping: t.mapping.Name, Table: t.table.Name, Delete: "delete " + orphans}
		tx.query("select count(*), count(distinct _doc), (array_agg(distinct _doc))[:10] "+orphans+" and "+among,
			pgx.QueryExecModeExec).into(&o.Rows, &o.DocumentCount, &o.Documents)
		if o.Rows > 0 {
			found = append(found, o)
		}
	}
	return found
}
