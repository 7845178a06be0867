package tune_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

func ExampleInfer() {
	const order = `<Order><Number>4711</Number><Date>2026-01-31</Date>
	  <Line><LineNo>0010</LineNo><Quantity>5.000</Quantity><Plant>0001</Plant></Line>
	</Order>`
	inputs := func(yield func(record.Input, error) bool) {
		yield(record.Input{Name: "order.xml", Body: strings.NewReader(order), Size: int64(len(order))}, nil)
	}
	inference, err := tune.Infer(context.Background(), inputs, tune.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Print(inference.Mappings[0].Source)
	// Output:
	// # Inferred from 1 sample. Edit it freely, and check it with idocdb reselect.
	// name: order_document
	// document: /Order
	// namespace_aware: true
	// evolve: all
	// elements:
	//   Number: {format: text, search: true}
	//   Date: guess(date("iso"))
	//   Line:
	//     table: line
	//     elements:
	//       LineNo: guess(LINE_NO)
	//       Quantity: guess(decimal(scale=3))
	//       Plant: text
}

func soap(body string) string {
	return `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>` + body + `</s:Body></s:Envelope>`
}

func TestTypes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name     string
		messages []string
		want     []string // file, selector, samples
	}{
		{"IDocs in any wrapper", []string{idoc(""), soap(idoc(""))}, []string{"zorder.yaml ZORDER 2"}},
		{"a slash", []string{`<_-ACME_-X01><IDOC/></_-ACME_-X01>`}, []string{"acme_x01.yaml /ACME/X01 1"}},
		{"mixed", []string{idoc(""), `<cXML/>`, idoc("")}, []string{"cxml.yaml /cXML 1", "zorder.yaml ZORDER 2"}},
		{"also in SOAP", []string{`<Invoice/>`, soap(`<Invoice/>`)}, []string{"invoice.yaml /Invoice 2"}},
		{
			"vague roots", []string{`<Document xmlns="urn:x:pain.001.001.09"/>`, `<Document xmlns="urn:x:pain.001.001.03"/>`},
			[]string{"pain_001_001_03.yaml /Document urn:x:pain.001.001.03 1", "pain_001_001_09.yaml /Document urn:x:pain.001.001.09 1"},
		},
		{
			"roots with the same name", []string{`<Invoice xmlns="http://example.com/acme/v2"/>`, `<Invoice xmlns="urn:x:Invoice-2"/>`},
			[]string{"invoice.yaml /Invoice http://example.com/acme/v2 1", "invoice_2.yaml /Invoice urn:x:Invoice-2 1"},
		},
		{
			"with and without a namespace", []string{`<Invoice xmlns="urn:a"/>`, `<Invoice xmlns="urn:b"/>`, `<Invoice/>`},
			[]string{"invoice.yaml /Invoice urn:a 1", "invoice_b.yaml /Invoice urn:b 1", "invoice_other.yaml /Invoice 1"},
		},
		{"unusable names", []string{`<Order/>`, `<Public/>`}, []string{"order_document.yaml /Order 1", "xml_public.yaml /Public 1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			inference := infer(t, c.messages...)
			var got []string
			for _, m := range inference.Mappings {
				selector := strings.TrimSpace(m.IDoc + m.Document + " " + m.Namespace)
				got = append(got, fmt.Sprintf("%s %s %d", m.File, selector, inference.Documents[m.Name]))
			}
			if d := cmp.Diff(c.want, got); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestBadInputIsSkipped(t *testing.T) {
	t.Parallel()
	for name, bad := range map[string]string{
		"not well-formed":     `<ORDERS05><IDOC>`,
		"empty":               ``,
		"an empty packet":     `<ZORDER/>`,
		"an empty SOAP body":  soap(""),
		"a type with a blank": `<T><IDOC><EDI_DC40><IDOCTYP>A B</IDOCTYP></EDI_DC40></IDOC></T>`,
	} {
		t.Run(name, func(t *testing.T) {
			inference := inferAsIs(t, idoc(""), bad, soap(idoc("")))
			if d := cmp.Diff(map[string]int{"zorder": 2}, inference.Documents); d != "" {
				t.Error(d)
			}
			if len(inference.Problems) != 1 || inference.Problems[0].File != "2.xml" {
				t.Errorf("got problems %v, want one in 2.xml", inference.Problems)
			}
		})
	}
}

func TestProgressAddsUpOverSeveralPasses(t *testing.T) {
	t.Parallel()
	messages := []string{idoc(""), `<Invoice/>`, `<broken`, idoc("")}
	var total int64
	_, err := tune.Infer(t.Context(), inputsOf(messages...), tune.Options{Progress: func(n int64) { total += n }})
	if want := int64(len(strings.Join(messages, ""))); err != nil || total != want {
		t.Errorf("got %d bytes and %v, want %d", total, err, want)
	}
}

func TestErrors(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := tune.Infer(ctx, inputsOf(idoc("")), tune.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	unreadable := errors.New("unreadable")
	inputs := func(yield func(record.Input, error) bool) { yield(record.Input{}, unreadable) }
	if _, err := tune.Infer(t.Context(), inputs, tune.Options{}); !errors.Is(err, unreadable) {
		t.Errorf("unreadable: got %v", err)
	}
}

func TestMemoryDoesNotGrowWithTheSamples(t *testing.T) { // not in parallel, since it measures the whole heap
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	var heaps []int64
	inputs := func(yield func(record.Input, error) bool) {
		for i := range 20_000 {
			text := idoc(fmt.Sprintf("<E1A><MENGE>%d.5</MENGE><DATUM>%08d</DATUM><KTEXT>no. %[1]d</KTEXT></E1A>", i, i*4999))
			yield(record.Input{Body: strings.NewReader(text), Size: int64(len(text))}, nil)
			if i%10_000 == 9_999 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				heaps = append(heaps, int64(stats.HeapAlloc))
			}
		}
	}
	if _, err := tune.Infer(t.Context(), inputs, tune.Options{}); err != nil {
		t.Fatal(err)
	}
	if growth := heaps[1] - heaps[0]; growth > 100_000 {
		t.Errorf("10,000 more samples took %d more bytes", growth)
	}
}
