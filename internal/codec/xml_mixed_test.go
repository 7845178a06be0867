package codec_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
)

const mixedMapping = `
name: d
document: /D
namespaces: {xsi: "http://www.w3.org/2001/XMLSchema-instance"}
elements:
  A: text
  M: {mixed: true}
  O: {format: text, elements: {b: {column: o_b}}}
  P: {format: text, mixed: true, elements: {b: {column: p_b}}}
  N: decimal
  K: {format: decimal, invalid: keep}
  S: {format: decimal, elements: {cur: text}}
  C: cut(0, 5)
  Z: {format: text, elements: {"@xsi:nil": text}}
derive:
  again: A
  k_text: K
`

func (l *loaded) notes() []record.ResidueNote {
	return new(codec.Coder).ResidueNotes(&l.arrivals[0].Document)
}

func TestAColumnHoldsAllOfItsText(t *testing.T) {
	t.Parallel()
	set := newSet(t, mixedMapping+"unmapped: reject")
	for _, c := range []struct{ input, column, want string }{
		{"<A><b>Not</b> for resale</A>", "a", "Not for resale"},
		{"<A><b>Not</b> for resale</A>", "again", "Not for resale"},
		{"<A>m<sup>2</sup></A>", "a", "m2"},
		{"<A><b>a</b> <b x='1'>b<i>c</i></b><br/>\r\n<![CDATA[<d>]]><!-- no -->&amp;&#233; </A>", "a", "a bc\n<d>&é "},
		{"<M><b>all</b></M>", "m", "all"},
		{"<M><br/></M>", "m", ""},
		{"<O>own <b>field</b></O>", "o", "own "},
		{"<P>a <b>b</b> <i>c</i></P>", "p", "a b c"},
		{"<P>a <b>b</b> <i>c</i></P>", "p_b", "b"},
		{"<N>12.5<br/></N>", "n", "12.5"},
		{"<S>12<cur>EUR</cur></S>", "s", "12"},
		{"<K>1<b>2</b>3</K>", "k", "NULL"},
		{"<K>1<b>2</b>3</K>", "k_text", "NULL"},
		{"<C><b>ab</b>cd</C>", "c", "abcd"},
		{`<A xsi:nil="true"/>`, "a", "unmapped"},
		{`<Z xsi:nil="true"></Z>`, "z", "NULL"},
		{`<Z xsi:nil="1"><!-- c --></Z>`, "z", "NULL"},
		{`<Z xsi:nil="false"/>`, "z", ""},
		{`<Z xsi:nil="true">x</Z>`, "z", "x"},
		{"<A><Street>s</Street></A>", "a", "unmapped"},
		{"<N>1<b>2</b>3</N>", "n", "invalid"},
		{"<N><b>1</b>23</N>", "n", "invalid"},
		{"<N>12<x>EUR</x></N>", "n", "invalid"},
		{"<S>1<cur>EUR</cur>2</S>", "s", "invalid"},
		{"<S>1<b>2</b><cur>EUR</cur></S>", "s", "invalid"},
	} {
		l := load(t, set, inD(c.input))
		if p := l.problem(); p != nil {
			if string(p.Reason) != c.want {
				t.Errorf("%s: %v", c.input, p)
			}
		} else if got := *l.column(c.column); got != value(c.want) || l.export() != inD(c.input) {
			t.Errorf("%s: %s is %v, and the export is %s", c.input, c.column, got, l.export())
		} else if slices.ContainsFunc(l.notes(), func(n record.ResidueNote) bool { return n.Kind == record.NoColumn || n.Kind == record.MixedText }) {
			t.Errorf("%s: %v", c.input, l.notes())
		}
	}
}

func TestANilStringIsNull(t *testing.T) {
	t.Parallel()
	text := inD(`<A xsi:nil="true"/>`)
	if l := load(t, newSet(t, mixedMapping), text); l.rows() != "document/0/0" || l.export() != text {
		t.Errorf("got %s and %s", l.rows(), l.export())
	}
}

func TestACutOfMixedContentLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	l := load(t, newSet(t, mixedMapping), "<D><C>abc<b>de secret</b> too</C></D>")
	if got := l.export(); got != "<D><C>abcde</C></D>" || strings.Contains(string(l.arrivals[0].Rows[0].Residue), "secret") {
		t.Errorf("got %s and the residue %q", got, l.arrivals[0].Rows[0].Residue)
	}
}

func TestSplitTextIsPrunedAsInvalid(t *testing.T) {
	t.Parallel()
	l := load(t, newSet(t, mixedMapping), "<D><A><b>x</b>y</A><K>1<b>2</b>3</K></D>")
	a := l.arrivals[0]
	l.arrivals[0] = codec.NewPruner(a.Mapping, []string{"K"}).Convert(l.message.Style, codec.Place{}, &a.Document, a.Content).Arrival
	if got := l.export(); got != "<D><A><b>x</b>y</A></D>" {
		t.Errorf("got %s", got)
	}
}

func TestAKeyHasAllTheTextIfTheMappingSaysMixed(t *testing.T) {
	t.Parallel()
	l := load(t, newSet(t, mixedMapping+"key: [A, M]"), "<D><A><b>a</b>1</A><M><b>m</b>2</M></D>")
	if got := l.arrivals[0].Key; !slices.Equal(got, record.Key{"1", "m2"}) {
		t.Errorf("got %q", got)
	}
}

func TestStoredTextStaysUntilItsColumnIsReadAgain(t *testing.T) {
	t.Parallel()
	const text = "<D><A><b>Not</b> for resale</A><P>a <b>b</b></P></D>"
	l := loadAsBefore(t, mixedMapping, "{format: text, elements: {z: {elements: {}}}}", text)
	for _, c := range []struct{ entry, want string }{
		{"A: text", " for resale"},
		{"A: {mixed: true}", "Not for resale"},
		{"A: {mixed: true, column: a}", "Not for resale"},
		{"A: {format: text, elements: {b: text}}", " for resale"},
		{"A: text", "Not for resale"},
	} {
		if l.apply(strings.Replace(mixedMapping, "A: text", c.entry, 1)); l.column("a").Text != c.want || l.export() != text {
			t.Errorf("%s: got %s and %s", c.entry, l.rows(), l.export())
		}
	}
	*l.column("p_b") = value("edited")
	if l.apply(mixedMapping); l.column("p").Text != "a b" || !strings.Contains(l.export(), "<P>a <b>edited</b></P>") {
		t.Errorf("after an edit: got %s and %s", l.rows(), l.export())
	}

	nilText := inD(`<A xsi:nil="true"/>`)
	l = loadAsBefore(t, mixedMapping, "integer", nilText)
	*l.column("a") = value("")
	if l.apply(mixedMapping); *l.column("a") != value("") || l.export() != nilText {
		t.Errorf("a nil string: got %s and %s", l.rows(), l.export())
	}
}
