package outbound_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
	"example.com/idocdb/tune"
)

const strictMapping = `
name: slip
idoc: SLIP01
elements:
  EDI_DC40:
    required: true
    elements: {IDOCTYP: text, RCVPRN: {required: true, width: 10}}
  E1HEAD:
    required: true
    elements: {NOTE: {width: 3}}
  E1PAY:
    elements:
      BANK: {width: 4}
      TERM: {width: 4, required: true}
      E1DUE: {required: true, elements: {DAY: {width: 8}}}
  E1LINE:
    table: e1line
    required: true
    elements: {COUNT: {format: leading_zeros(4), width: 4, required: true}}
`

func TestCheck(t *testing.T) {
	pgtest.Thorough(t)
	const line = "<E1LINE><COUNT>0005</COUNT></E1LINE>"
	const good = "<SLIP01><IDOC><EDI_DC40><IDOCTYP>SLIP01</IDOCTYP><RCVPRN>ERP</RCVPRN></EDI_DC40><E1HEAD><NOTE>äöü</NOTE></E1HEAD>" + line + "</IDOC></SLIP01>"
	for name, c := range map[string]struct {
		old, new string
		set      map[string]string
		want     string
	}{
		"good":               {},
		"an empty wrapper":   {old: "<NOTE>äöü</NOTE>"},
		"no wrapper":         {old: "<E1HEAD><NOTE>äöü</NOTE></E1HEAD>", want: "E1HEAD is required, and is missing"},
		"no row":             {old: line, want: "E1LINE is required, and is missing"},
		"no field":           {old: line, new: line + "<E1LINE/>", want: "E1LINE[2]/COUNT is required, and is missing"},
		"a blank field":      {old: "ERP", new: " "},
		"an empty field":     {old: "<COUNT>0005</COUNT>", new: "<COUNT/>"},
		"a parent":           {old: line, new: "<E1PAY><BANK>B</BANK></E1PAY>" + line, want: "E1PAY/TERM is required, and is missing; E1PAY/E1DUE is"},
		"too wide":           {old: "äöü", new: "four", want: `E1HEAD/NOTE: "four" has 4 characters, and its width is 3`},
		"wide as written":    {old: "0005", new: "00005", want: `E1LINE[1]/COUNT: "00005" has 5`},
		"the control record": {old: "ERP", new: "ELEVENCHARS", want: `EDI_DC40/RCVPRN: "ELEVENCHARS" has 11 characters, and its width is 10`},
		"fixed by Set":       {old: "<RCVPRN>ERP</RCVPRN>", set: map[string]string{"EDI_DC40/RCVPRN": "X"}},
		"broken by Set":      {set: map[string]string{"EDI_DC40/RCVPRN": ""}, want: "EDI_DC40/RCVPRN is required"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, r := newDatabase(t, strictMapping), newReceiver(t)
			message := strings.Replace(good, c.old, c.new, 1)
			if db.ingest(message); db.export(store.Selection{}) != message {
				t.Error("loading or export heeds the rules")
			}
			options := outbound.DispatchOptions{Set: c.set}
			if c.want != "" {
				if causes := db.dispatch(r.target(), options, dispatchCounts{failed: 1}); !strings.Contains(causes, c.want) {
					t.Error(causes)
				}
				r.got()
				options.NoCheck = true
			}
			db.dispatch(r.target(), options, dispatchCounts{sent: 1})
			options.NoCheck = false
			db.dispatch(r.target(), options, dispatchCounts{unchanged: 1})
		})
	}
}

func TestAuthoredDocumentsGetTheirRequiredWrappers(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db, r := newDatabase(t, strictMapping), newReceiver(t)
	db.query("select idocdb.new_document('slip')")
	if causes := db.dispatch(r.target(), plainly, dispatchCounts{failed: 1}); !strings.Contains(causes, "EDI_DC40/RCVPRN is required, and is missing; E1LINE is") {
		t.Error(causes)
	}
	db.query("update slip.document set idoctyp = 'SLIP01', rcvprn = 'ERP'; insert into slip.e1line (_doc, count) values (1, 5)")
	text := db.export(store.Selection{})
	if !strings.Contains(text, "<E1HEAD/>") || strings.Contains(text, "E1PAY") {
		t.Errorf("got %s", text)
	}
	db.dispatch(r.target(), plainly, dispatchCounts{sent: 1})
	r.got(text)

	flat := outbound.DispatchOptions{Options: outbound.Options{Format: outbound.Flat}}
	db.dispatch(r.target(), flat, dispatchCounts{sent: 1})
	if got := fmt.Sprint(r.take()); !strings.Contains(got, "1HEAD") && !strings.Contains(got, "2HEAD") {
		t.Errorf("got %s", got)
	}
	db.query("update slip.document set bank = 'B'")
	if causes := db.dispatch(r.target(), flat, dispatchCounts{failed: 1}); !strings.Contains(causes, ": E1PAY/TERM is required, and is missing; correct") {
		t.Error(causes)
	}
}

func TestAValidDocumentPassesTheCheck(t *testing.T) {
	pgtest.Thorough(t)
	const text = `<x:element name="a" type="x:string"/>`
	for name, c := range map[string]struct{ declared, valid string }{
		"an empty string":    {text, "<a/>"},
		"blanks":             {text, "<a> </a>"},
		"a default":          {`<x:element name="a" type="x:int" default="1"/>`, "<a></a>"},
		"a fixed value":      {`<x:element name="a" type="x:date" fixed="2026-03-01"/>`, "<a/>"},
		"no type":            {`<x:element name="a"/>`, "<a/>"},
		"nil":                {`<x:element name="a" type="x:int" nillable="true"/>`, `<a i:nil="true"/>`},
		"a nil parent":       {`<x:element name="p" nillable="true"><x:complexType><x:all>` + text + `</x:all></x:complexType></x:element>`, `<p i:nil="1"/>`},
		"an empty attribute": {`<x:element name="p"><x:complexType><x:attribute name="a" use="required"/></x:complexType></x:element>`, `<p a=""/>`},
		"a choice":           {`<x:choice>` + text + `<x:element name="b" type="x:string"/></x:choice>`, "<b/>"},
		"a local namespace":  {`<x:element name="a" type="x:int" targetNamespace="urn:a"/>`, `<a xmlns="urn:a">1</a>`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			schema := `<x:schema xmlns:x="http://www.w3.org/2001/XMLSchema"><x:element name="r"><x:complexType><x:sequence>` +
				c.declared + `<x:element name="last" type="x:string"/></x:sequence></x:complexType></x:element></x:schema>`
			inference, err := tune.Infer(t.Context(), inbound.Bytes("r.xsd", []byte(schema)), tune.Options{})
			if err != nil {
				t.Fatal(err)
			}
			db, r := newDatabase(t, inference.Mappings[0].Source), newReceiver(t)
			start := `<r xmlns:i="http://www.w3.org/2001/XMLSchema-instance">` + c.valid
			db.ingest(start + "<last/></r>")
			db.ingest(start + "</r>")
			if causes := db.dispatch(r.target(), plainly, dispatchCounts{sent: 1, failed: 1}); !strings.HasPrefix(causes, "[document 2: last is required, and is missing; correct") {
				t.Error(causes)
			}
		})
	}
}
