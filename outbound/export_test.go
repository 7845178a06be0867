package outbound_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const (
	billMapping = `
name: bill
document: /bills/bill
key: [id]
elements:
  id: text
  line: {table: line, elements: {amount: decimal(scale=2)}}
`
	firstBill  = "\n<bill><id>a</id><line><amount>1.5</amount></line></bill>"
	secondBill = "\n<bill><id>b</id><line><amount>2.00</amount></line></bill>"
	bills      = "<bills>" + firstBill + secondBill + "\n</bills>"
)

// newBills returns a database that holds bills, with its original.
func newBills(t *testing.T) *database {
	t.Helper()
	t.Parallel()
	db := newDatabase(t, billMapping)
	_, err := inbound.Ingest(t.Context(), db.store, inbound.Bytes("inbox/bills.xml", []byte(bills)), inbound.Options{})
	db.check(err)
	return db
}

func TestSelectionGetsItsEnvelope(t *testing.T) {
	pgtest.Thorough(t)
	db := newBills(t)
	for name, c := range map[string]struct {
		sel  store.Selection
		want string
	}{
		"by id":            {store.Selection{IDs: []int64{2}}, "<bills>" + secondBill + "\n</bills>"},
		"by a child table": {store.Selection{Where: "_doc in (select _doc from line where amount < 2) -- cheap"}, "<bills>" + firstBill + "\n</bills>"},
		"by type":          {store.Selection{Type: "BILL"}, bills},
		"nothing":          {store.Selection{Where: "false"}, ""},
	} {
		if got := db.export(c.sel); got != c.want {
			t.Errorf("%s: exported %q, want %q", name, got, c.want)
		}
	}
}

func TestUnwritableValueFailsOnlyItsDocument(t *testing.T) {
	pgtest.Thorough(t)
	for column, edit := range map[string]string{
		"bill.line.amount": `update bill.line set amount = 'NaN' where _doc = 1`,
		"bill.document.id": `update bill.document set id = chr(1) where _doc = 1`,
	} {
		t.Run(column, func(t *testing.T) {
			db := newBills(t)
			db.query(edit)
			var out strings.Builder
			r, err := outbound.Export(t.Context(), db.store, store.Selection{}, outbound.Stream(&out), outbound.Options{})
			db.check(err)
			if r.Documents != 1 || len(r.Failures) != 1 || r.Failures[0].ID != 1 || !strings.Contains(r.Failures[0].Cause, column) {
				t.Errorf("got %+v", r)
			}
			if want := "<bills>" + secondBill + "\n</bills>"; out.String() != want {
				t.Errorf("exported %q", out.String())
			}
		})
	}
}

func TestDocumentWrittenInSQLGetsAnEnvelope(t *testing.T) {
	pgtest.Thorough(t)
	db := newBills(t)
	db.query(`insert into bill.document (id) values ('c'); insert into bill.line (_doc, amount) values (3, 3)`)
	const want = `<?xml version="1.0" encoding="UTF-8"?>
<bills>
  <bill>
    <id>c</id>
    <line>
      <amount>3.00</amount>
    </line>
  </bill>
</bills>
`
	if got := db.export(store.Selection{IDs: []int64{3}}); got != want {
		t.Errorf("exported %s", got)
	}
}

func TestOriginalsIgnoreEdits(t *testing.T) {
	db := newBills(t)
	db.ingest("<bills><bill><id>c</id></bill></bills>")
	db.query(`update bill.line set amount = 9; delete from bill.document where id = 'a'`)
	dir := filepath.Join(t.TempDir(), "new")
	folder, err := outbound.Folder(dir)
	db.check(err)
	r, err := outbound.Originals(t.Context(), db.store, store.Selection{}, folder, outbound.Options{})
	db.check(err)
	if r.Documents != 2 || r.Messages != 1 || len(r.Failures) != 1 || r.Failures[0].ID != 3 {
		t.Errorf("got %+v", r)
	}
	entries, _ := os.ReadDir(dir)
	if got, _ := os.ReadFile(filepath.Join(dir, "000001-bills.xml")); string(got) != bills || len(entries) != 1 {
		t.Errorf("wrote %q among %v", got, entries)
	}
}

func TestFileNamesAreSafe(t *testing.T) {
	for name, want := range map[string]string{
		"../../in box/a b\n.xml":          "000012-a_b_.xml",
		`..\März.xml`:                     "000012-.._März.xml",
		strings.Repeat("x", 300) + ".xml": "000012-" + strings.Repeat("x", 56) + ".xml",
	} {
		if got := outbound.FileName(&record.Message{ID: 12, Name: name}); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestResidueThatTheEncodingLacksFailsOnlyItsDocument(t *testing.T) {
	pgtest.Thorough(t)
	db := newBills(t)
	db.ingest(`<?xml version="1.0" encoding="ISO-8859-1"?><bills><bill><id>c</id></bill></bills>`)
	db.ingest(`<bills><bill><id>d</id><line><!-- € --></line></bill></bills>`)
	db.query(`update bill.line set _doc = 3 where _doc = 4`)
	var out strings.Builder
	r, err := outbound.Export(t.Context(), db.store, store.Selection{}, outbound.Stream(&out), outbound.Options{})
	db.check(err)
	if r.Documents != 3 || len(r.Failures) != 1 || r.Failures[0].ID != 3 || !strings.Contains(r.Failures[0].Cause, "'€'") {
		t.Errorf("got %+v", r)
	}
}
