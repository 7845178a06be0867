package codec_test

import (
	"strings"
	"testing"

	"example.com/idocdb/internal/codec"
)

func TestDamagedResidueFailsOnlyItsDocument(t *testing.T) {
	t.Parallel()
	const text = `<order><id>&#55;</id><item><no>10</no></item></order>`
	l := load(t, newSet(t, orderMapping), text)
	document := &l.arrivals[0].Document
	intact := document.Rows[0].Residue
	for name, damaged := range map[string][]byte{
		"empty":           {},
		"unknown version": append([]byte{99}, intact[1:]...),
		"cut short":       intact[:len(intact)-1],
		"another table's": document.Rows[1].Residue,
	} {
		t.Run(name, func(t *testing.T) {
			var coder codec.Coder
			document.Rows[0].Residue = damaged
			out, err := coder.Encode([]byte("before"), l.message.Style, document)
			if string(out) != "before" || err == nil || !strings.Contains(err.Error(), "orders.document, _seq 0: its _residue is damaged") {
				t.Errorf("got %q, %v", out, err)
			}
			document.Rows[0].Residue = intact
			if out, err := coder.Encode(nil, l.message.Style, document); err != nil || string(out) != text {
				t.Errorf("the next document is %q, %v", out, err)
			}
		})
	}
}

// FuzzResidue checks that no residue crashes the writer, or affects the documents after it.
func FuzzResidue(f *testing.F) {
	set := newSet(f, orderMapping)
	for _, c := range variants {
		for _, row := range load(f, set, c.text).arrivals[0].Rows {
			f.Add(row.Residue, uint8(row.Table))
		}
	}
	const text = `<order version="1"><id>7</id><item><no>000010</no><tag>a</tag></item><item/></order>`
	f.Fuzz(func(t *testing.T, residue []byte, row uint8) {
		l := load(t, set, text)
		document := &l.arrivals[0].Document
		document.Sort()
		damaged := &document.Rows[int(row)%len(document.Rows)]
		var coder codec.Coder
		damaged.Residue = residue
		coder.ResidueNotes(document)
		_, _ = coder.Encode(nil, l.message.Style, document)
		damaged.Residue = nil
		if out, err := coder.Encode(nil, l.message.Style, document); err != nil || string(out) != text {
			t.Errorf("the next document is %q, %v", out, err)
		}
	})
}
