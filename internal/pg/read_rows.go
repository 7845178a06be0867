package pg

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// readRows fills in the rows that the documents have in the tables, in one round trip, and may leave them packed.
// The statements are not prepared, because columns change type.
func readRows(tx *transaction, name tableNamer, tables []mappedTable, documents []*Document, packed bool) {
	byID := make(map[int64]*Document, len(documents))
	ids := map[*metadata.Mapping][]int64{}
	for _, d := range documents {
		byID[d.ID] = d
		ids[d.Mapping] = append(ids[d.Mapping], d.ID)
	}
	tables = filter(tables, func(t mappedTable) bool { return ids[t.mapping] != nil })
	if len(tables) == 0 || !tx.send() {
		return
	}
	conditions := map[*metadata.Mapping]string{}
	for m := range ids {
		conditions[m] = idCondition(ids[m])
	}
	var batch pgconn.Batch
	for _, t := range tables {
		formats := make([]int16, ownColumns+len(t.table.Columns))
		for i := range ownColumns {
			formats[i] = pgx.BinaryFormatCode
		}
		columns := strings.Join(exportedColumns(t.table), ", ")
		batch.ExecParams("select "+columns+" from "+name(t.mapping, t.table)+" where "+conditions[t.mapping], nil, nil, nil, formats)
	}
	var weight readWeight
	var last *Document
	add := func(t *metadata.Table, fields [][]byte) error {
		// The weights in the catalog know nothing of edits in SQL, or of columns that were added since.
		if err := weight.add(tx.ctx, fields); err != nil {
			return err
		}
		if len(fields[0]) != 8 || len(fields[1]) != 4 || len(fields[2]) != 4 {
			return fmt.Errorf("the table %s has a _doc, _seq or _parent that is NULL or of another type", t.Name)
		}
		if id := int64(binary.BigEndian.Uint64(fields[0])); last == nil || last.ID != id {
			last = byID[id]
		}
		last.packed.add(t, fields)
		return nil
	}
	results := tx.conn.PgConn().ExecBatch(tx.ctx, &batch)
	for i := 0; tx.err == nil && results.NextResult(); i++ {
		for rows := results.ResultReader(); tx.err == nil && rows.NextRow(); {
			tx.err = add(tables[i].table, rows.Values())
		}
	}
	if tx.fail(results.Close()); tx.err == nil && !packed {
		for _, d := range documents {
			new(Unpacker).Unpack(d)
		}
	}
}

// idCondition returns a condition that the rows of the documents meet, and no others.
// One range is far cheaper to plan and to scan than a list, even if it has some other documents.
func idCondition(ids []int64) string {
	first, last, count := slices.Min(ids), slices.Max(ids), int64(len(ids))
	switch inRange := fmt.Sprintf("_doc between %d and %d", first, last); {
	case last-first == count-1:
		return inRange
	case uint64(last-first) < uint64(16*count): //nolint:gosec // also right if the difference overflows
		return inRange + " and coalesce(" + amongIDs("_doc", ids) + ")" // which hides the list from the planner
	}
	return amongIDs("_doc", ids)
}

// ownColumns is how many columns precede a table's mapped ones in exportedColumns.
const ownColumns = 4

// packedRows is the rows of a document in one block of bytes. That is a quarter of their size as
// [record.Row], and has no pointers, so it is much cheaper to pass from one core to another.
type packedRows struct {
	// For each row: the table's index, _seq and _parent in four bytes each, then the residue and the values.
	// Each of those starts with a number: its length plus one, or zero for NULL.
	data         []byte
	rows, values int
}

// add takes the fields of exportedColumns.
func (p *packedRows) add(t *metadata.Table, fields [][]byte) {
	data := binary.BigEndian.AppendUint32(p.data, uint32(t.Index))
	data = append(append(data, fields[1][:4]...), fields[2][:4]...)
	for _, field := range fields[ownColumns-1:] {
		if field == nil {
			data = append(data, 0)
		} else {
			data = append(binary.AppendUvarint(data, uint64(len(field))+1), field...)
		}
	}
	p.data = data
	p.rows++
	p.values += len(t.Columns)
}

// An Unpacker fills in the rows of documents of a [Query] that is Packed. The zero value is ready for use.
type Unpacker struct {
	rows   []record.Row
	values []formatter.Value
}

// Unpack sets a document's rows. The next call uses their memory again.
func (u *Unpacker) Unpack(d *Document) {
	data, at := d.packed.data, 0
	text := unsafe.String(unsafe.SliceData(data), len(data)) // nothing else has the bytes once d gives them up
	number := func() int32 {
		at += 4
		return int32(binary.BigEndian.Uint32(data[at-4:]))
	}
	field := func() formatter.Value {
		length, size := binary.Uvarint(data[at:])
		if at += size; length == 0 {
			return formatter.Value{}
		}
		from := at
		at += int(length) - 1
		return formatter.Of(text[from:at])
	}
	u.rows = slices.Grow(u.rows[:0], d.packed.rows)[:d.packed.rows]
	u.values = slices.Grow(u.values[:0], d.packed.values)[:d.packed.values]
	values := u.values
	for i := range u.rows {
		row := &u.rows[i]
		row.Table, row.Seq, row.Parent, row.Residue = int(number()), number(), number(), nil
		if residue := field(); residue.Valid {
			row.Residue = []byte(residue.Text)
		}
		width := len(d.Mapping.Tables[row.Table].Columns)
		row.Values, values = values[:width:width], values[width:]
		for k := range row.Values {
			row.Values[k] = field()
		}
	}
	d.Rows, d.packed = u.rows, packedRows{}
}
