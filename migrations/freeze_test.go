package migrations_test

import (
	"encoding/binary"
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pgtest"
)

var freeze = flag.Bool("freeze", false, "write dump.sql and expected/ in "+format1+", which must not exist")

// TestFreeze writes the frozen database. Run it on the oldest supported PostgreSQL:
//
//	go test ./migrations -run TestFreeze -freeze
func TestFreeze(t *testing.T) {
	if !*freeze {
		return
	}
	for _, name := range []string{"dump.sql", "expected"} {
		if _, err := os.Stat(format1 + name); err == nil {
			t.Fatalf("%s exists, and a released format is never frozen again", format1+name)
		}
	}
	db := pgtest.URL(t)
	fill(t, db)
	if checkCoverage(t, db); t.Failed() {
		return
	}
	if err := os.WriteFile(format1+"dump.sql", []byte(dump(t, db)), 0o666); err != nil {
		t.Fatal(err)
	}
	idocdb(t, db, 0, "", "export", "--all", "--out", format1+"expected")
}

// fill gives an empty database the content of the frozen one.
func fill(t *testing.T, db string) {
	t.Helper()
	idocdb(t, db, 1, "20 stored, 1 duplicate, 4 rejected", "ingest", "-m", format1+"mappings", format1+"inputs")
	idocdb(t, db, 0, "", "apply", "-m", format1+"second")
	pgtest.Query(t, db, `
		update note.item set price = 7 where _doc = 2;
		insert into note.item (_doc, role, no) values (2, 'B', 20)`)
	idocdb(t, db, 0, "", "dispatch", "--id", "1", "--to", t.TempDir())
	pgtest.Query(t, db, "update idocdb.outbox set destination = '/outbox'")
}

// checkCoverage expects every style field, residue slot and kind of insertion to be in use.
func checkCoverage(t *testing.T, db string) {
	t.Helper()
	styles := pgtest.Query(t, db, "select convert_from(style, 'UTF8') from idocdb.messages")
	for _, field := range reflect.VisibleFields(reflect.TypeFor[codec.Style]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && !strings.Contains(styles, `"`+name+`":`) {
			t.Errorf("no style has %s", name)
		}
	}
	used := map[string]bool{}
	for table := range strings.FieldsSeq(pgtest.Query(t, db, "select distinct name || '.' || unnest(tables) from idocdb.mappings")) {
		for text := range strings.FieldsSeq(pgtest.Query(t, db, "select encode(_residue, 'hex') from "+table)) {
			residue, _ := hex.DecodeString(text)
			noteEntries(used, residue[1:])
		}
	}
	const textSlots, insertionKinds = 22, 5
	wanted := []string{"slot 64", "slot 65"}
	for slot := range textSlots {
		wanted = append(wanted, fmt.Sprint("slot ", slot))
	}
	for kind := range insertionKinds {
		wanted = append(wanted, fmt.Sprint("insertion kind ", kind))
	}
	for _, name := range wanted {
		if !used[name] {
			t.Errorf("no residue has %s", name)
		}
	}
}

func noteEntries(used map[string]bool, entries []byte) {
	const samePath, firstInsertion = 0x80, 0x40
	take := func() (text []byte) {
		length, size := binary.Uvarint(entries)
		text, entries = entries[size:][:length], entries[size:][length:]
		return text
	}
	for len(entries) > 0 {
		head := entries[0]
		if entries = entries[1:]; head&samePath == 0 {
			take()
		}
		slot, text := head&^samePath, take()
		if used[fmt.Sprint("slot ", slot)] = true; slot >= firstInsertion {
			used[fmt.Sprint("insertion kind ", text[text[0]+2])] = true // after a short anchor and its small _seq
		}
	}
}
