package server

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

func rows(w http.ResponseWriter, r *web.Request) error {
	r.ReserveDocuments(r.PathID())
	d, err := r.DB.Document(r.Ctx, r.PathID())
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		writeRows(w, &d.Document)
	}
	return err
}

// writeRows writes a document's rows by table, as JSON. Values are text, as PostgreSQL prints them, so that
// no amount becomes a float. It streams them, because maps for encoding/json would take many times the rows' memory.
func writeRows(w io.Writer, d *record.Document) {
	d.Sort()
	out := bufio.NewWriterSize(w, 32<<10)
	defer out.Flush()
	fmt.Fprintf(out, `{"id":%d,"mapping":%s,"tables":{`, d.ID, quoted(d.Mapping.Name))
	var keys []string
	endOfTable := ""
	for i, row := range d.Rows {
		if i > 0 && row.Table == d.Rows[i-1].Table {
			_ = out.WriteByte(',')
		} else {
			table := d.Mapping.Tables[row.Table]
			fmt.Fprintf(out, "%s%s:[", endOfTable, quoted(table.Name))
			endOfTable, keys = "],", slice.Map(table.Columns, func(c *metadata.Column) string { return fmt.Sprintf(",%s:", quoted(c.Name)) })
		}
		fmt.Fprintf(out, `{"_parent":"%d","_seq":"%d"`, row.Parent, row.Seq)
		for k, value := range row.Values {
			_, _ = out.WriteString(keys[k])
			if value.Valid {
				_, _ = out.Write(quoted(value.Text))
			} else {
				_, _ = out.WriteString("null")
			}
		}
		_ = out.WriteByte('}')
	}
	_, _ = out.WriteString("]}}\n") // every document has a row
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text) // a string cannot fail
	return encoded
}
