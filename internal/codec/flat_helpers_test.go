package codec_test

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
)

const flatMapping = `
name: parcels
idoc: PARCEL01
key: [EDI_DC40/DOCNUM]
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      "@SEGMENT": {fixed: "1"}
      TABNAM: text
      MANDT: text
      DOCNUM: text
      IDOCTYP: text
      Z1ROUTE: {elements: {HOP: text, Z1STOP: {table: stop, elements: {TOWN: text}}}}
  E1HEAD:
    elements:
      NAME: {format: text, width: 10}
      DAY: {format: date, width: 8, invalid: keep}
      MEMO: {format: text, width: none}
  E1ITEM:
    table: item
    definition: [E2POS002, E2POS001]
    elements:
      POSEX: {format: ITEM_NO, width: 6, invalid: keep}
      PRICE: {format: 'decimal(scale=2, sign="trailing")', width: 8, invalid: keep, elements: {"@unit": text}}
      E1TEXT:
        table: line
        elements:
          TDLINE: {format: text, width: 12}
  _-NS_-E1SUM:
    table: total
    elements:
      DUE: {format: 'date(null="00000000")', width: 8, invalid: keep}
`

// control returns a trimmed control record.
func control(docnum int) string {
	return fmt.Sprintf("EDI_DC40  100%016d%10sPARCEL01", docnum, "")
}

// data returns a trimmed data record of the document 1. Numbers are SEGNUM, PSGNUM and HLEVEL.
func data(name, numbers, fields string) string {
	return strings.TrimRight(fmt.Sprintf("%-30s100%016d%-14s%s", name, 1, numbers, fields), " ")
}

func numbers(own, parent, level int) string { return fmt.Sprintf("%06d%06d%02d", own, parent, level) }

// parcel returns the trimmed records of a regular document.
func parcel() []string {
	return []string{
		control(1),
		data("E2HEAD003", numbers(1, 0, 1), "Zoë 📦    20260301"),
		data("E2POS001", numbers(2, 0, 2), "0000101.50-"),
		data("E2TEXT", numbers(3, 2, 3), " fragile"),
		data("E2POS001", numbers(4, 0, 2), "000020"),
	}
}

func lines(records ...string) string { return strings.Join(records, "\n") + "\n" }

// with returns the parcel with some records in place of those from one index up to another.
func with(from, to int, records ...string) string {
	return lines(slices.Replace(parcel(), from, to, records...)...)
}

// framed pads each of the parcel's records to its length, and ends it.
func framed(end string, lengths ...int) (text string) {
	for i, r := range parcel() {
		text += r + strings.Repeat(" ", lengths[min(i, len(lengths)-1)]-len(utf16.Encode([]rune(r)))) + end
	}
	return text
}

// rows returns the first document's rows, as table/seq/parent and the values that are not NULL.
func (l *loaded) rows() string {
	l.t.Helper()
	if problem := l.problem(); problem != nil {
		l.t.Fatalf("rejected: %v", problem)
	}
	var out []string
	a := l.arrivals[0]
	a.Sort()
	for _, row := range a.Rows {
		parts := []string{fmt.Sprintf("%s/%d/%d", a.Mapping.Tables[row.Table].Name, row.Seq, row.Parent)}
		for _, v := range row.Values {
			if v.Valid {
				parts = append(parts, v.Text)
			}
		}
		out = append(out, strings.Join(parts, "|"))
	}
	return strings.Join(out, "\n")
}

func (l *loaded) deleteRow(table string, seq int32) {
	a := l.arrivals[0]
	a.Rows = slices.DeleteFunc(a.Rows, func(r record.Row) bool { return a.Mapping.Tables[r.Table].Name == table && r.Seq == seq })
}

// as writes the first document in a form.
func (l *loaded) as(form codec.Form) (string, error) {
	l.t.Helper()
	if problem := l.problem(); problem != nil {
		l.t.Fatalf("rejected: %v", problem)
	}
	var coder codec.Coder
	document := &l.arrivals[0].Document
	_, style, err := coder.Translate(l.message.Message, l.message.Style, document, form)
	if err != nil {
		return "", err
	}
	text, err := coder.Encode(nil, style, document)
	return string(text), err
}
