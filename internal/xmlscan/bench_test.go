package xmlscan

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

// orders returns n IDocs whose items and values vary in length, as real ones do.
func orders(n int) string {
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	text.WriteString("<ORDERS05>")
	for range n {
		text.WriteString(`<IDOC BEGIN="1"><E1EDKA1 SEGMENT="1"><PARVW>AG</PARVW><NAME1>Quellmöwe GmbH &amp; Co. KG</NAME1><ORT01>Obermühlbrück</ORT01></E1EDKA1>`)
		for item := range 1 + random.IntN(40) {
			fmt.Fprintf(&text, `<E1EDP01 SEGMENT="1"><POSEX>%06d</POSEX><MENGE>%d.000</MENGE><MENEE>PCE</MENEE><NETWR>%d.50</NETWR>`+
				`<E1EDP19 SEGMENT="1"><QUALF>001</QUALF><IDTNR>%018d</IDTNR><KTEXT>%s</KTEXT></E1EDP19></E1EDP01>`,
				10*item, random.IntN(200), random.IntN(20000), random.IntN(1e6), "Hexagon bolt M8, zinc plated"[:8+random.IntN(20)])
		}
		text.WriteString("</IDOC>")
	}
	return text.String() + "</ORDERS05>"
}

func BenchmarkOrders(b *testing.B) {
	input := orders(1000)
	var tree Tree
	for _, way := range []struct {
		name string
		scan func() error
	}{
		{"Next", func() (err error) {
			for s := NewString(input); err == nil; {
				_, err = s.Next()
			}
			return err
		}},
		{"Skip", func() error { _, err := skipRoot(NewString(input)); return err }},
		{"SkipReader", func() error { _, err := skipRoot(New(strings.NewReader(input))); return err }},
		{"Tree", func() error { return tree.Parse(input) }},
	} {
		b.Run(way.name, func(b *testing.B) {
			b.SetBytes(int64(len(input)))
			b.ReportAllocs()
			for b.Loop() {
				if err := way.scan(); err != nil && !errors.Is(err, io.EOF) {
					b.Fatal(err)
				}
			}
		})
	}
}
