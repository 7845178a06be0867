package compare_test

import (
	"strings"
	"testing"

	"example.com/idocdb/compare"
)

func TestWhatCountsInNames(t *testing.T) {
	t.Parallel()
	const (
		sap  = ` xmlns="urn:sap-com:document:sap:idoc:soap:messages"`
		soap = `"http://schemas.xmlsoap.org/soap/envelope/"`
		xsi  = ` xmlns:i="http://www.w3.org/2001/XMLSchema-instance"`
		idoc = "<IDOC><N>1</N></IDOC>"
	)
	inSOAP := func(body string) string { return "<Envelope xmlns=" + soap + "><Body>" + body + "</Body></Envelope>" }
	for name, c := range map[string]struct{ rules, mapping, a, b, want string }{
		"another version": {
			a: `<D xmlns="v9"><A>1</A><B>x</B></D>`, b: `<D xmlns="v3"><A>1</A><B>y</B></D>`,
			want: `1 . namespace "v9" "v3"; 1 B changed "x" "y"`,
		},
		"another version of a library": {
			a: `<D xmlns:c="c1"><c:A/><S><c:B/></S></D>`, b: `<D xmlns:c="c2"><c:A/><S><c:B/></S></D>`, want: `1 A namespace "c1" "c2"`,
		},
		"a lost namespace": {a: `<D xmlns="v9"><A k="1"/></D>`, b: `<D><A k="1"/></D>`, want: `1 . namespace "v9" ""`},
		"elements that became foreign": {
			a: "<D><A><C/></A><B/></D>", b: `<D><A xmlns="x"><C/></A><B xmlns="x"/></D>`, want: `1 A namespace "" "x"; 1 B namespace "" "x"`,
		},
		"an attribute": {a: `<D lang="de"/>`, b: `<D xml:lang="de"/>`, want: `1 @lang namespace "" "http://www.w3.org/XML/1998/namespace"`},
		"namesakes that swap their values": {
			a: `<D xmlns:x="x"><x:ID>a</x:ID><ID>b</ID></D>`, b: `<D xmlns:y="x"><y:ID>b</y:ID><ID>a</ID></D>`,
			want: `1 x:ID changed "a" "b"; 1 ID changed "b" "a"`,
		},
		"a namesake that is gone, in another version": {
			a: `<D xmlns="v9"><ID xmlns="x">1</ID><ID>1</ID></D>`, b: `<D xmlns="v3"><ID>1</ID></D>`,
			want: `1 . namespace "v9" "v3"; 1 {x}ID missing "1" ""`,
		},
		"each namesake has its own format": {
			rules: "typed: true", mapping: `{name: d, document: /D, namespaces: {x: x}, elements: {ID: integer, "x:ID": {column: x_id}}}`,
			a: `<D xmlns:x="x"><ID>01</ID><x:ID>01</x:ID></D>`, b: `<D xmlns:x="x"><ID>1</ID><x:ID>1</x:ID></D>`, want: `1 x:ID changed "01" "1"`,
		},
		"ignored namespaces": {rules: "ignore_namespaces: true", a: `<D xmlns="v9"><A>x</A></D>`, b: `<D><A xmlns="x">y</A></D>`, want: `1 A changed "x" "y"`},

		"the prefix of a type":    {a: `<D xmlns:a="t"` + xsi + ` i:type="a:Car"/>`, b: `<D xmlns:b="t"` + xsi + ` i:type="b:Car"/>`},
		"the namespace of a type": {a: `<D xmlns:a="t"` + xsi + ` i:type="a:Car"/>`, b: `<D xmlns:a="u"` + xsi + ` i:type="a:Car"/>`, want: `1 @type namespace "t" "u"`},
		"another type":            {a: `<D xmlns:a="t"` + xsi + ` i:type="a:Car"/>`, b: `<D xmlns:b="t"` + xsi + ` i:type="b:Bus"/>`, want: `1 @type changed "a:Car" "b:Bus"`},

		"SAP's SOAP namespace":      {a: "<Z>" + idoc + "</Z>", b: inSOAP("<Z" + sap + ">" + idoc + "</Z>")},
		"that namespace elsewhere":  {a: "<D/>", b: "<D" + sap + "/>", want: `1 . namespace "" "urn:sap-com:document:sap:idoc:soap:messages"`},
		"a wrapper's default":       {a: `<p:D xmlns:p="p"><A/></p:D>`, b: inSOAP(`<p:D xmlns:p="p"><A/></p:D>`)},
		"a fault with a prefix":     {a: "<s:Fault xmlns:s=" + soap + "/>", b: "<Fault xmlns=" + soap + "/>"},
		"an IDoc's root":            {a: "<Z>" + idoc + "</Z>", b: "<ZZ>" + idoc + "</ZZ>", want: `1 .. changed "Z" "ZZ"`},
		"a lost root":               {a: "<Z>" + idoc + "</Z>", b: inSOAP(idoc), want: `1 .. changed "Z" "IDOC"`},
		"the namespace of the root": {a: "<Z>" + idoc + "</Z>", b: `<p:Z xmlns:p="p">` + idoc + "</p:Z>", want: `1 .. namespace "" "p"`},
		"that of root and IDoc":     {a: "<Z>" + idoc + "</Z>", b: `<Z xmlns="p">` + idoc + "</Z>", want: `1 . namespace "" "p"`},

		"text that has moved":          {a: "<D>x<b/>y</D>", b: "<D>xy<b/></D>", want: `1 . order "x<b/>y" "xy<b/>"`},
		"text that has moved, deeper":  {a: "<D><P>x<b/>y</P></D>", b: "<D><P><b/>xy</P></D>", want: `1 P order "x<b/>y" "<b/>xy"`},
		"a child that has left a text": {a: "<D>x<b/>y<c/>z</D>", b: "<D>xy<c/>z</D>", want: `1 b missing "" ""`},
		"an ignored child in a text":   {rules: "ignore: b", a: "<D>x<b/>y<c/>z</D>", b: "<D>xy<c/>z</D>"},
		"text beside an ignored child": {rules: "ignore: b", a: "<D>x<b/><c/>z</D>", b: "<D><c/>x<b/>z</D>", want: `1 . order "x<c/>z" "<c/>xz"`},
	} {
		t.Run(name, func(t *testing.T) {
			report, pairs := run(t, file(c.a), file(c.b), compare.Options{Rules: parseRules(t, c.rules), Mappings: mappings(t, c.mapping), Texts: true})
			if got := list(report.Findings); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if c.want != "" && !strings.Contains(c.want, "@") && pairs[0].TextA == pairs[0].TextB {
				t.Errorf("side by side, both are %s", pairs[0].TextA)
			}
		})
	}
}

func TestADocumentThatLostItsNamespaceIsStillPaired(t *testing.T) {
	t.Parallel()
	a := folder("1.xml", `<D xmlns="v1"><I>1</I></D>`, "2.xml", `<D xmlns="v1"><I>2</I></D>`)
	b := folder("1.xml", `<D><I>1</I></D>`, "renamed.xml", `<D xmlns="v1"><I>2</I></D>`)
	report, _ := run(t, a, b, compare.Options{Mappings: mappings(t, "{name: d, document: /D, namespace: v1, key: [I], elements: {I: text}}")})
	if got := list(report.Findings); got != `1 . namespace "v1" ""` {
		t.Errorf("got %s", got)
	}
}
