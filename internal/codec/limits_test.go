package codec_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
)

func TestPartsOfADocumentAreLimited(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	set := newSet(t, orderMapping)
	for name, c := range map[string]struct{ text, cause string }{
		"at the limit":   {"<order>" + strings.Repeat("<a/>", codec.MaxParts-1) + "</order>", ""},
		"elements":       {"<order>" + strings.Repeat("<a/>", codec.MaxParts) + "</order>", "elements and attributes"},
		"attributes":     {"<order>" + strings.Repeat(`<a b="" c="" d=""/>`, codec.MaxParts/4) + "</order>", "elements and attributes"},
		"markup as text": {"<order><![CDATA[" + strings.Repeat("<a/>", codec.MaxParts+1) + "]]></order>", ""},
		"flat records":   {"EDI_DC40" + strings.Repeat("\n", codec.MaxParts+1), "records"},
	} {
		message, err := set.Open(record.Input{Name: name, Body: strings.NewReader(c.text), Size: int64(len(c.text))})
		check(t, err)
		if p := message.Problem; (p == nil) != (c.cause == "") || p != nil && !strings.Contains(p.Cause, "more than 4000000 "+c.cause) {
			t.Errorf("%s: got %v, want %q", name, p, c.cause)
		}
	}
}

func TestValuesOfADocumentAreLimited(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	const width = 1000
	var mapping strings.Builder
	mapping.WriteString("name: wide\ndocument: //w\nelements:\n  r:\n    table: r\n    elements:\n")
	for i := range width {
		fmt.Fprintf(&mapping, "      f%d: text\n", i)
	}
	large := "<w>" + strings.Repeat("<r/>", codec.MaxValues/width) + "<r><f0>refused</f0></r></w>"
	l := load(t, newSet(t, mapping.String()), "<all>"+large+"<w><r/></w></all>")
	if p := l.arrivals[0].Problem; p == nil || !strings.Contains(p.Cause, "more than 32000000 values") {
		t.Errorf("got %v", p)
	}
	if next := l.arrivals[1]; next.Problem != nil || next.Rows[1].Values[0].Valid {
		t.Errorf("its neighbour has %v and %v", next.Problem, next.Rows[1].Values[0])
	}
}
