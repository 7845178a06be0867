package codec_test

import (
	"slices"
	"testing"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
)

// variants are orders, with a column's value and whether any row needs a residue.
var variants = []struct {
	name, text, column, value string
	residue                   bool
}{
	{"regular", `<order version="1"><id>7</id><day>20260302</day></order>`, "day", "2026-03-02", false},
	{"tabs and CRLF", "<order version=\"1\">\r\n\t<head>\r\n\t\t<name>a\r\nb</name>\r\n\t</head>\r\n</order>\r\n", "name", "a\nb", false},
	{"apostrophes", `<order version='1' note='"a"'/>`, "note", `"a"`, false},
	{"empty text", `<order version="1"><id /></order>`, "id", "", false},
	{"paired empty tags", `<order version="1"><id></id></order>`, "id", "", false},
	{"absent text", `<order version="1"/>`, "id", "NULL", false},
	{"the author's escapes", `<order version="1"><id>&#38;&quot;></id></order>`, "id", `&">`, false},
	{"character reference", `<order version="1"><id>&#x41;</id></order>`, "id", "A", true},
	{"CDATA", `<order version="1"><id><![CDATA[<a>]]></id></order>`, "id", "<a>", true},
	{"comment in a value", `<order version="1"><id>1<!-- c -->2</id></order>`, "id", "12", true},
	{"line break in an attribute", "<order version=\"1\" note=\"a\nb&#10;\"/>", "note", "a b\n", true},
	{"blanks in tags", "<order\nversion = '1' ><id >7</id\n></order >", "id", "7", true},
	{"short number", `<order version="1"><item><no>10</no></item></order>`, "no", "10", true},
	{"trailing sign", `<order version="1"><item><price unit="EUR"> 1.5-</price></item></order>`, "price", "-1.5", true},
	{"empty date", `<order version="1"><day/></order>`, "day", "NULL", true},
	{"invalid date that is kept", `<order version="1"><day>soon</day></order>`, "day", "NULL", true},
	{"absent fixed value", `<order><id>7</id></order>`, "id", "7", true},
	{"other fixed value", `<order version="2"><id>7</id></order>`, "id", "7", true},
	{"empty wrapper", `<order version="1"><head/></order>`, "name", "NULL", true},
	{"other order", `<order note="n" version="1"><item/><id>7</id><item><tag/></item><day>20260302</day><item/></order>`, "id", "7", true},
	{"unknown content", `<order version="1" x="y"><?p i?>stray<z><id>8</id></z><id>7</id></order>`, "id", "7", true},
	{"text after a child", `<order version="1"><head><remark><b>x</b>text</remark></head></order>`, "remark", "text", true},
	{"text cut by a child", `<order version="1"><head><remark>a<b>x</b>c</remark></head></order>`, "remark", "NULL", true},
	{"one odd prefix", `<order version="1"><p:id xmlns:p="urn:p">7</p:id></order>`, "id", "7", true},
	{"prefixes throughout", `<p:order xmlns:p="urn:p" version="1"><p:id>7</p:id></p:order>`, "id", "7", false},
}

func TestMarkupVariantsRoundTrip(t *testing.T) {
	t.Parallel()
	set := newSet(t, orderMapping)
	for _, c := range variants {
		t.Run(c.name, func(t *testing.T) {
			l := load(t, set, c.text)
			if got := l.export(); got != c.text {
				t.Errorf("exported %q, want %q", got, c.text)
			}
			if got := *l.column(c.column); got != value(c.value) {
				t.Errorf("%s = %+v, want %q", c.column, got, c.value)
			}
			if l.hasResidue() != c.residue {
				t.Errorf("has a residue: %t", !c.residue)
			}
		})
	}
}

func TestEditedColumnsOverrideTheResidue(t *testing.T) {
	t.Parallel()
	set := newSet(t, orderMapping)
	for _, c := range []struct{ name, text, column, value, want string }{
		{"a new value is regular", `<item><no>10</no></item>`, "no", "20", `<item><no>000020</no></item>`},
		{"a new scale is a new value", `<item><price>+1.5</price></item>`, "price", "1.500", `<item><price>1.500</price></item>`},
		{"invalid text is replaced", `<day>soon</day>`, "day", "2026-03-02", `<day>20260302</day>`},
		{"an empty element is filled", `<day/>`, "day", "2026-03-02", `<day>20260302</day>`},
		{"an emptied wrapper goes", `<id>7</id><head><name>a</name></head>`, "name", "NULL", `<id>7</id>`},
		{"a wrapper appears", `<id>7</id><item/>`, "name", "a", `<id>7</id><head><name>a</name></head><item/>`},
		{"a comment outlives its neighbour", `<!-- c --><id>7</id><item/>`, "id", "NULL", `<!-- c --><item/>`},
		{"markup is escaped", `<id>7</id>`, "id", "<&]]>\r", `<id>&lt;&amp;]]&gt;&#13;</id>`},
		{"a moved field stays", `<item/><id>7</id><day>20260302</day>`, "id", "8", `<item/><id>8</id><day>20260302</day>`},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := load(t, set, "<order>"+c.text+"</order>")
			*l.column(c.column) = value(c.value)
			if got, want := l.export(), "<order>"+c.want+"</order>"; got != want {
				t.Errorf("exported %s, want %s", got, want)
			}
		})
	}
}

func TestCutsAndDerivedColumns(t *testing.T) {
	t.Parallel()
	l := load(t, newSet(t, `
name: cuts
document: /a
elements: {short: substring(3), plant: text}
derive: {region: 'plant | cut(0, 2)'}
`), `<a><short>a&amp;cdef</short><plant>DE01</plant></a>`)
	if got := *l.column("region"); got != value("DE") {
		t.Errorf("region = %+v", got)
	}
	want := `<a><short>a&amp;c</short><plant>DE01</plant></a>`
	if got := l.export(); got != want || l.arrivals[0].Digest != record.Checksum([]byte(want)) {
		t.Errorf("exported %s, want %s and its digest", got, want)
	}
}

func TestResidueNotesIgnoreMarkup(t *testing.T) {
	t.Parallel()
	l := load(t, newSet(t, orderMapping), `<order version="1" x="y"><!-- c --><id>&#55;</id><day>soon</day><item><no>10</no><z/></item></order>`)
	got := new(codec.Coder).ResidueNotes(&l.arrivals[0].Document)
	want := []record.ResidueNote{
		{Path: "@x", Kind: record.NoColumn}, {Path: "day", Kind: record.KeptInvalid},
		{Path: "item/no", Kind: record.Irregular}, {Path: "item/z", Kind: record.NoColumn},
	}
	if len(got) != len(want) || slices.ContainsFunc(want, func(r record.ResidueNote) bool { return !slices.Contains(got, r) }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
