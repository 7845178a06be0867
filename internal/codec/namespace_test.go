package codec_test

import (
	"testing"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/xmlscan"
)

const invoiceMapping = `
name: invoice
document: //Invoice
namespace: urn:invoice
namespaces: {a: "urn:a", b: "urn:b"}
elements:
  "@lang": text
  "@xml:lang": {column: xml_lang}
  "@a:mark": text
  a:ID: {column: a_id}
  b:ID: {column: b_id}
`

func TestNamespacesDistinguishEqualLocalNames(t *testing.T) {
	t.Parallel()
	text := `<Invoice xmlns="urn:invoice" xmlns:a="urn:b" xml:lang="de" lang="en"><a:ID>B</a:ID><ID xmlns="urn:a">A</ID></Invoice>`
	l := load(t, newSet(t, invoiceMapping), text)
	for column, want := range map[string]string{"a_id": "A", "b_id": "B", "lang": "en", "xml_lang": "de"} {
		if got := *l.column(column); got != value(want) {
			t.Errorf("%s = %+v, want %s", column, got, want)
		}
	}
	if got := l.export(); got != text {
		t.Errorf("exported %s", got)
	}
}

func TestNewContentIsInItsNamespace(t *testing.T) {
	t.Parallel()
	set := newSet(t, invoiceMapping)
	for _, c := range []struct{ name, text, column, want string }{
		{
			"the message's prefix", `<Invoice xmlns="urn:invoice" xmlns:x="urn:a"/>`,
			"a_id", `<Invoice xmlns="urn:invoice" xmlns:x="urn:a"><x:ID>1</x:ID></Invoice>`,
		}, {
			"the envelope's prefix", `<e xmlns:x="urn:a"><Invoice xmlns="urn:invoice"/></e>`,
			"a_id", `<e xmlns:x="urn:a"><Invoice xmlns="urn:invoice"><x:ID>1</x:ID></Invoice></e>`,
		}, {
			"a new declaration", `<Invoice xmlns="urn:invoice"/>`,
			"a_id", `<Invoice xmlns="urn:invoice"><a:ID xmlns:a="urn:a">1</a:ID></Invoice>`,
		}, {
			"the mapping's prefix is taken", `<Invoice xmlns="urn:invoice" xmlns:a="urn:b"/>`,
			"a_id", `<Invoice xmlns="urn:invoice" xmlns:a="urn:b"><a2:ID xmlns:a2="urn:a">1</a2:ID></Invoice>`,
		}, {
			"an attribute cannot use the default", `<i:Invoice xmlns:i="urn:invoice" xmlns="urn:a"/>`,
			"mark", `<i:Invoice xmlns:i="urn:invoice" xmlns="urn:a" xmlns:a="urn:a" a:mark="1"/>`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := load(t, set, c.text)
			*l.column(c.column) = value("1")
			if got := l.export(); got != c.want {
				t.Errorf("exported %s, want %s", got, c.want)
			}
		})
	}
}

func TestAForeignNamesakeFillsNoColumn(t *testing.T) {
	t.Parallel()
	const elements = `namespaces: {a: "urn:a", own: "urn:v1"}, elements: {"@a:mark": text, ID: text, "a:Sum": text, "own:Seal": text,
		"a:Party": {elements: {Name: text}}, Head: {elements: {Ref: text}}}}`
	const declared = ` xmlns:a="urn:a" xmlns:x="urn:x"`
	versioned := newSet(t, `{name: n, document: /D, namespace: ["urn:v1", "urn:v2"], namespace_aware: true, `+elements)
	anywhere := newSet(t, `{name: n, document: /D, namespace_aware: true, `+elements)
	for _, c := range []struct {
		name             string
		set              *codec.Set
		text, column, is string // NULL if it is empty
	}{
		{"alone", anywhere, `<D` + declared + `><x:ID>9</x:ID></D>`, "id", ""},
		{"beside the real one", anywhere, `<D` + declared + `><x:ID>9</x:ID><ID>1</ID><ID xmlns="urn:x">8</ID></D>`, "id", "1"},
		{"of a prefixed name", anywhere, `<D` + declared + `><Sum>9</Sum><a:Sum>1</a:Sum><x:Sum>8</x:Sum></D>`, "sum", "1"},
		{"under the mapping's prefix", anywhere, `<D xmlns:a="urn:x"><a:Sum>9</a:Sum></D>`, "sum", ""},
		{"an attribute", anywhere, `<D` + declared + ` x:mark="9" a:mark="1"/>`, "mark", "1"},
		{"the document's own namespace", anywhere, `<d:D xmlns:d="urn:d"><d:ID>1</d:ID></d:D>`, "id", "1"},
		{"the same, below a prefixed name", anywhere, `<D xmlns="urn:d"` + declared + `><a:Party><Name>1</Name></a:Party></D>`, "name", "1"},
		{"the same, below no namespace", anywhere, `<d:D xmlns:d="urn:d"><Head><d:Ref>1</d:Ref></Head></d:D>`, "ref", "1"},
		{"the parent's namespace", anywhere, `<D><Party xmlns="urn:a"><Name>9</Name></Party></D>`, "name", ""},
		{"a prefix that is not declared", anywhere, `<D><b:Sum>1</b:Sum></D>`, "sum", "1"},
		{"another version", versioned, `<D xmlns="urn:v2"><ID>1</ID></D>`, "id", "1"},
		{"another version of a prefixed name", versioned, `<D xmlns="urn:v2"><Seal>1</Seal></D>`, "seal", "1"},
		{"no namespace", versioned, `<d:D xmlns:d="urn:v1"><ID>1</ID></d:D>`, "id", "1"},
		{"a wrapper's default", versioned, `<Envelope xmlns="` + xmlscan.SOAP11 + `"><Body><d:D xmlns:d="urn:v1"><ID>1</ID></d:D></Body></Envelope>`, "id", "1"},
		{"a wrapper's prefix", versioned, `<D xmlns="urn:v1" xmlns:s="` + xmlscan.SOAP11 + `"><s:ID>9</s:ID></D>`, "id", ""},
		{"a default namespace", versioned, `<d:D xmlns:d="urn:v1" xmlns="urn:x"><ID>9</ID></d:D>`, "id", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := load(t, c.set, c.text)
			if got := *l.column(c.column); got.Text != c.is || got.Valid != (c.is != "") {
				t.Errorf("%s = %+v, want %q", c.column, got, c.is)
			}
			if got := l.export(); got != c.text {
				t.Errorf("exported %s", got)
			}
		})
	}
}

func TestAnExtensibleElementTakesItsDeclaredChildren(t *testing.T) {
	t.Parallel()
	const elements = `namespaces: {own: "urn:v1"}, extensible: true, elements: {ID: text, "own:Seal": text}}`
	versioned := newSet(t, `{name: n, document: /D, namespace: ["urn:v1", "urn:v2"], `+elements)
	anywhere := newSet(t, `{name: n, document: /D, `+elements)
	for _, c := range []struct {
		name             string
		set              *codec.Set
		text, column, is string
	}{
		{"beside a foreign namesake", versioned, `<D xmlns="urn:v1"><ID xmlns="urn:x">9</ID><ID>1</ID></D>`, "id", "1"},
		{"a second one", versioned, `<D xmlns="urn:v1"><ID>1</ID><ID>2</ID></D>`, "id", "1"},
		{"a wrapper's default", versioned, `<Envelope xmlns="` + xmlscan.SOAP11 + `"><Body><d:D xmlns:d="urn:v1"><ID>1</ID></d:D></Body></Envelope>`, "id", "1"},
		{"another version", versioned, `<D xmlns="urn:v2"><Seal>1</Seal></D>`, "seal", "1"},
		{"the document's own namespace", anywhere, `<D xmlns="urn:d"><ID>1</ID></D>`, "id", "1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if l := load(t, c.set, c.text); l.column(c.column).Text != c.is || l.export() != c.text {
				t.Errorf("%s = %+v, exported %s", c.column, l.column(c.column), l.export())
			}
		})
	}
}

func TestNewContentLeavesAForeignDefaultNamespace(t *testing.T) {
	t.Parallel()
	const elements = `namespace_aware: true, namespaces: {a: "urn:a"}, elements: {"a:Party": {elements: {Name: text}}, ID: text}}`
	for _, c := range []struct{ settings, text, column, want string }{
		{"", `<D><Party xmlns="urn:a"/></D>`, "name", `<D><Party xmlns="urn:a"><Name xmlns="">1</Name></Party></D>`},
		{"", `<D xmlns="urn:d"><Party xmlns="urn:a"/></D>`, "name", `<D xmlns="urn:d"><Party xmlns="urn:a"><Name xmlns="urn:d">1</Name></Party></D>`},
		{"", `<D xmlns="urn:d"/>`, "id", `<D xmlns="urn:d"><ID>1</ID></D>`},
		{
			`namespace: "urn:d", unqualified: true, `, `<d:D xmlns:d="urn:d" xmlns="urn:a"><Party/></d:D>`,
			"id", `<d:D xmlns:d="urn:d" xmlns="urn:a"><Party/><ID xmlns="">1</ID></d:D>`,
		},
	} {
		set := newSet(t, `{name: n, document: /D, `+c.settings+elements)
		l := load(t, set, c.text)
		*l.column(c.column) = value("1")
		if got := l.export(); got != c.want {
			t.Errorf("exported %s, want %s", got, c.want)
		}
		if got := *load(t, set, c.want).column(c.column); got != value("1") {
			t.Errorf("%s is read as %+v", c.want, got)
		}
	}
}
