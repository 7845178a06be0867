// Package ordergen generates ORDERS05 IDocs and UBL invoices for benchmarks and tests. The same
// options give the same bytes. An order has about 58 segments and 8 KB.
package ordergen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Options varies the orders.
type Options struct {
	Seed      uint64
	Indented  bool
	Irregular bool // each order has a comment, an unknown segment and an item number without leading zeros
	Items     int  // in each order; 0 varies it from 1 to 20
}

// Generator makes orders with ascending document numbers.
type Generator struct {
	options Options
	random  *rand.Rand
	number  int
	out     []byte
	open    []string // the tags of the elements that have not ended
}

// New returns a generator.
func New(options Options) *Generator {
	return &Generator{options: options, random: rand.New(rand.NewPCG(options.Seed, 0))}
}

// Packet returns a message with the next n orders.
func (g *Generator) Packet(n int) []byte {
	packet := []byte(`<?xml version="1.0" encoding="UTF-8"?>` + "\n<ORDERS05>")
	for range n {
		packet = append(packet, g.order()...)
	}
	return append(packet, "</ORDERS05>\n"...)
}

// order returns the next IDOC element. It is valid until the next call.
func (g *Generator) order() []byte {
	g.number++
	g.out, g.open = g.out[:0], []string{"ORDERS05"}
	day := time.Date(2025, 1, 1+g.random.IntN(730), 0, 0, 0, 0, time.UTC)
	g.element(1, `IDOC BEGIN="1"`)
	g.header(day)
	items, total := g.options.Items, 0
	if items == 0 {
		items = min(20, 1+int(g.random.ExpFloat64()*8))
	}
	for position := 1; position <= items; position++ {
		total += g.item(position, day)
	}
	g.segment(0, "E1EDS01", "SUMID", "001", "SUMME", fmt.Sprint(items))
	g.segment(0, "E1EDS01", "SUMID", "002", "SUMME", money(total), "SUNIT", "EUR")
	if g.options.Irregular {
		g.endBelow(2)
		g.line("<!-- checked -->")
		g.segment(0, "Z1AUDIT", "ZUSER", g.digits(6))
	}
	g.endBelow(1)
	return g.out
}

func (g *Generator) header(day time.Time) {
	order := "45" + g.digits(8)
	g.segment(0, "EDI_DC40", "TABNAM", "EDI_DC40", "MANDT", "100", "DOCNUM", fmt.Sprintf("%016d", g.number), "DOCREL", "758",
		"STATUS", "30", "DIRECT", "1", "OUTMOD", "2", "IDOCTYP", "ORDERS05", "MESTYP", "ORDERS", "SNDPOR", "SAPERP", "SNDPRT", "LS",
		"SNDPRN", "ERPCLNT100", "RCVPOR", "XMLPORT", "RCVPRT", "LI", "RCVPFC", "LF", "RCVPRN", "000000"+g.digits(4),
		"CREDAT", dats(day), "CRETIM", g.clock(), "SERIAL", dats(day)+g.clock())
	g.segment(0, "E1EDK01", "CURCY", "EUR", "HWAER", "EUR", "WKURS", "1.00000", "ZTERM", g.pick("0001", "NT30"), "BSART", "NB",
		"BELNR", order, "RECIPNT_NO", g.maybe("000000"+g.digits(4)))
	for _, qualifier := range g.some(3, "014", "009", "013", "011") {
		g.segment(0, "E1EDK14", "QUALF", qualifier, "ORGID", "00"+g.digits(2))
	}
	for _, qualifier := range g.some(2, "012", "011", "002") {
		g.segment(0, "E1EDK03", "IDDAT", qualifier, "DATUM", dats(day), "UZEIT", g.maybe(g.clock()))
	}
	for _, role := range g.some(3, "AG", "LF", "WE", "RE") {
		g.segment(0, "E1EDKA1", "PARVW", role, "PARTN", "00000"+g.digits(5),
			"NAME1", g.pick("Halvenbrück Pumpen GmbH", "Tessel &amp; Marr Fittings", "Orrowfield Cycles Ltd", "Żurawnik Stal Sp. z o.o.", "灯岬工業株式会社"),
			"NAME2", g.maybe("Goods inward"), "STRAS", g.pick("Am Wehrgraben ", "Marr Wharf ")+g.digits(2), "ORT01", g.pick("Halvenbrück", "Eastmere"),
			"PSTLZ", g.digits(5), "LAND1", g.pick("DE", "GB", "PL"), "TELF1", g.maybe("555-01"+g.digits(2)), "SPRAS", g.maybe("E"))
	}
	for _, qualifier := range g.some(1, "001", "004", "017") {
		g.segment(0, "E1EDK02", "QUALF", qualifier, "BELNR", order, "DATUM", dats(day), "UZEIT", g.maybe(g.clock()))
	}
}

// item writes an item, and returns its value in cents.
func (g *Generator) item(position int, day time.Time) int {
	quantity, price := 1+g.random.IntN(250), 5+g.random.IntN(50_000)
	number, amount := fmt.Sprintf("%06d", position*10), fmt.Sprintf("%d.000", quantity)
	if g.options.Irregular && position == 1 {
		number = "10"
	}
	g.segment(0, "E1EDP01", "POSEX", number, "ACTION", g.maybe("001"), "PSTYP", "0", "MENGE", amount, "MENEE", "PCE",
		"BMNG2", g.maybe(amount), "PMENE", "PCE", "VPREI", money(price), "PEINH", "1", "NETWR", money(price*quantity),
		"NTGEW", g.maybe(money(g.random.IntN(90_000))+"0"), "GEWEI", g.maybe("KGM"), "MATKL", g.maybe(g.digits(5)),
		"WERKS", "00"+g.digits(2), "LGORT", g.maybe("000"+g.digits(1)))
	for range 1 + g.random.IntN(5)/3 + g.random.IntN(5)/4 {
		g.segment(1, "E1EDP20", "WMENG", amount, "AMENG", g.maybe("0.000"), "EDATU", dats(day.AddDate(0, 0, 3+g.random.IntN(90))))
	}
	for _, qualifier := range g.some(1, "001", "002") {
		g.segment(1, "E1EDP19", "QUALF", qualifier, "IDTNR", "000000000000"+g.digits(6),
			"KTEXT", g.maybe(g.pick("Flange DN50, stainless", "Dichtring Ø 40 mm, ölfest", "Clamp &amp; sleeve set", "Drive belt 1250 mm")))
	}
	if g.random.IntN(5) < 2 {
		g.segment(1, "E1EDPT1", "TDID", "F01", "TSSPRAS", "E", "TSSPRAS_ISO", "EN")
		for _, note := range g.some(1, "Unload at the rear ramp before noon.", "Store dry and at &lt; 30 °C at all times.", "Lieferschein außen anbringen.") {
			g.segment(2, "E1EDPT2", "TDLINE", note, "TDFORMAT", g.maybe("*"))
		}
	}
	return price * quantity
}

// segment starts one with a number of segments above it.
func (g *Generator) segment(level int, name string, fields ...string) {
	g.element(level+2, name+` SEGMENT="1"`, fields...)
}

// element starts one with a number of elements above it. It writes the fields, given as tags and values, except the empty ones.
func (g *Generator) element(depth int, tag string, fields ...string) {
	g.endBelow(depth)
	g.line("<", tag, ">")
	g.open = append(g.open, tag)
	for i := 0; i < len(fields); i += 2 {
		if fields[i+1] != "" {
			g.line("<", fields[i], ">", fields[i+1], "</", nameOf(fields[i]), ">")
		}
	}
}

// endBelow leaves only the given number of elements open.
func (g *Generator) endBelow(depth int) {
	for _, tag := range slices.Backward(g.open[depth:]) {
		g.open = g.open[:len(g.open)-1]
		g.line("</", nameOf(tag), ">")
	}
}

func nameOf(tag string) string {
	name, _, _ := strings.Cut(tag, " ")
	return name
}

func (g *Generator) line(parts ...string) {
	if g.options.Indented {
		g.out = append(append(g.out, '\n'), strings.Repeat("  ", len(g.open))...)
	}
	for _, part := range parts {
		g.out = append(g.out, part...)
	}
}

func (g *Generator) pick(options ...string) string { return options[g.random.IntN(len(options))] }

func (g *Generator) maybe(value string) string { return g.pick(value, value, "") }

// some returns the first few of all, but not fewer than least.
func (g *Generator) some(least int, all ...string) []string {
	return all[:least+g.random.IntN(len(all)-least+1)]
}

func (g *Generator) digits(n int) string {
	digits := make([]byte, n)
	for i := range digits {
		digits[i] = byte('0' + g.random.IntN(10))
	}
	return string(digits)
}

func (g *Generator) clock() string {
	return fmt.Sprintf("%02d%02d%02d", g.random.IntN(24), g.random.IntN(60), g.random.IntN(60))
}

func dats(day time.Time) string { return day.Format("20060102") }

func money(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }

// Width returns about the width that SAP gives one of the orders' fields in a flat file.
func Width(field string) int {
	switch field {
	case "TDLINE", "KTEXT":
		return 70
	case "NAME1", "NAME2", "STRAS", "ORT01", "BELNR", "IDTNR", "ORGID":
		return 35
	case "QUALF", "PARVW", "IDDAT", "SUMID", "ACTION", "MENEE", "PMENE", "GEWEI", "LAND1", "CURCY", "HWAER", "SUNIT", "SPRAS", "PSTYP":
		return 3
	}
	return 15
}

const (
	ubl     = "urn:oasis:names:specification:ubl:schema:xsd:"
	inEuros = ` currencyID="EUR"`
)

// Invoice returns the next UBL invoice, as a whole file. It is valid until the next call.
func (g *Generator) Invoice() []byte {
	g.number++
	g.out, g.open = append(g.out[:0], `<?xml version="1.0" encoding="UTF-8"?>`+"\n"...), nil
	day := time.Date(2025, 1, 1+g.random.IntN(730), 0, 0, 0, 0, time.UTC)
	g.element(0, `Invoice xmlns="`+ubl+`Invoice-2" xmlns:cac="`+ubl+`CommonAggregateComponents-2" xmlns:cbc="`+ubl+`CommonBasicComponents-2"`,
		"cbc:ID", fmt.Sprintf("INV-%07d", g.number), "cbc:IssueDate", day.Format(time.DateOnly), "cbc:DueDate", day.AddDate(0, 0, 30).Format(time.DateOnly),
		"cbc:InvoiceTypeCode", "380", "cbc:DocumentCurrencyCode", "EUR")
	g.element(1, "cac:OrderReference", "cbc:ID", "45"+g.digits(8))
	g.party("cac:AccountingSupplierParty")
	g.party("cac:AccountingCustomerParty")
	prices, total := make([]int, min(20, 1+int(g.random.ExpFloat64()*8))), 0
	for i := range prices {
		prices[i] = 5 + g.random.IntN(50_000)
		total += prices[i]
	}
	g.element(1, "cac:TaxTotal", "cbc:TaxAmount"+inEuros, money(total/5))
	g.element(2, "cac:TaxSubtotal", "cbc:TaxableAmount"+inEuros, money(total), "cbc:TaxAmount"+inEuros, money(total/5))
	g.taxCategory("cac:TaxCategory")
	g.element(1, "cac:LegalMonetaryTotal", "cbc:LineExtensionAmount"+inEuros, money(total), "cbc:PayableAmount"+inEuros, money(total+total/5))
	for i, price := range prices {
		g.invoiceLine(i+1, price)
	}
	g.endBelow(0)
	return append(g.out, '\n')
}

func (g *Generator) party(role string) {
	g.element(1, role)
	g.element(2, "cac:Party")
	g.element(3, "cac:PartyName", "cbc:Name", g.pick("Halvenbrück Pumpen GmbH", "Tessel &amp; Marr Fittings"))
	g.element(3, "cac:PostalAddress", "cbc:StreetName", g.pick("Am Wehrgraben ", "Marr Wharf ")+g.digits(2),
		"cbc:CityName", g.pick("Halvenbrück", "Eastmere"), "cbc:PostalZone", g.digits(5))
	g.element(4, "cac:Country", "cbc:IdentificationCode", g.pick("DE", "GB", "PL"))
}

func (g *Generator) taxCategory(tag string) {
	g.element(3, tag, "cbc:ID", "S", "cbc:Percent", "20")
	g.element(4, "cac:TaxScheme", "cbc:ID", "VAT")
}

func (g *Generator) invoiceLine(position, price int) {
	g.element(1, "cac:InvoiceLine", "cbc:ID", fmt.Sprint(position), `cbc:InvoicedQuantity unitCode="C62"`, "1", "cbc:LineExtensionAmount"+inEuros, money(price))
	g.element(2, "cac:Item", "cbc:Name", g.pick("Flange DN50, stainless", "Dichtring Ø 40 mm, ölfest", "Drive belt 1250 mm"))
	g.element(3, "cac:SellersItemIdentification", "cbc:ID", "A-"+g.digits(6))
	g.taxCategory("cac:ClassifiedTaxCategory")
	for _, name := range g.some(0, "Colour", "Material") {
		g.element(3, "cac:AdditionalItemProperty", "cbc:Name", name, "cbc:Value", g.pick("grey", "steel"))
	}
	g.element(2, "cac:Price", "cbc:PriceAmount"+inEuros, money(price))
}
