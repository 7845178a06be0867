package pg

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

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

// An Unpacker fills in the rows of documents that come from [Snapshot.PackedDocuments]. The zero value is ready for use.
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
