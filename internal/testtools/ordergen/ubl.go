package ordergen

import (
	"fmt"
	"strings"
	"time"
)

// Invoice returns the next UBL invoice, as a whole file. It is valid until the next call.
func (g *Generator) Invoice() []byte {
	g.number++
	g.out, g.depth = append(g.out[:0], `<?xml version="1.0" encoding="UTF-8"?>`+"\n"...), 0
	const ubl = "urn:oasis:names:specification:ubl:schema:xsd:"
	g.line(`<Invoice xmlns="`, ubl, `Invoice-2" xmlns:cac="`, ubl, `CommonAggregateComponents-2" xmlns:cbc="`, ubl, `CommonBasicComponents-2">`)
	g.depth++
	day := time.Date(2025, 1, 1+g.random.IntN(730), 0, 0, 0, 0, time.UTC)
	g.basic("ID", fmt.Sprintf("INV-%07d", g.number))
	g.basic("IssueDate", day.Format(time.DateOnly))
	g.basic("DueDate", day.AddDate(0, 0, 30).Format(time.DateOnly))
	g.basic("InvoiceTypeCode", "380")
	g.basic("DocumentCurrencyCode", "EUR")
	g.aggregate("OrderReference", func() { g.basic("ID", "45"+g.digits(8)) })
	g.aggregate("AccountingSupplierParty/Party", g.party)
	g.aggregate("AccountingCustomerParty/Party", g.party)
	prices, total := make([]int, min(20, 1+int(g.random.ExpFloat64()*8))), 0
	for i := range prices {
		prices[i] = 5 + g.random.IntN(50_000)
		total += prices[i]
	}
	g.aggregate("TaxTotal", func() {
		g.amount("TaxAmount", total/5)
		g.aggregate("TaxSubtotal", func() {
			g.amount("TaxableAmount", total)
			g.amount("TaxAmount", total/5)
			g.aggregate("TaxCategory", g.taxCategory)
		})
	})
	g.aggregate("LegalMonetaryTotal", func() {
		g.amount("LineExtensionAmount", total)
		g.amount("PayableAmount", total+total/5)
	})
	for i, price := range prices {
		g.aggregate("InvoiceLine", func() { g.invoiceLine(i+1, price) })
	}
	g.depth--
	g.line("</Invoice>\n")
	return g.out
}

func (g *Generator) party() {
	g.aggregate("PartyName", func() { g.basic("Name", g.pick("Halvenbrück Pumpen GmbH", "Tessel &amp; Marr Fittings")) })
	g.aggregate("PostalAddress", func() {
		g.basic("StreetName", g.pick("Am Wehrgraben ", "Marr Wharf ")+g.digits(2))
		g.basic("CityName", g.pick("Halvenbrück", "Eastmere"))
		g.basic("PostalZone", g.digits(5))
		g.aggregate("Country", func() { g.basic("IdentificationCode", g.pick("DE", "GB", "PL")) })
	})
}

func (g *Generator) taxCategory() {
	g.basic("ID", "S")
	g.basic("Percent", "20")
	g.aggregate("TaxScheme", func() { g.basic("ID", "VAT") })
}

func (g *Generator) invoiceLine(position, price int) {
	g.basic("ID", fmt.Sprint(position))
	g.line(`<cbc:InvoicedQuantity unitCode="C62">1</cbc:InvoicedQuantity>`)
	g.amount("LineExtensionAmount", price)
	g.aggregate("Item", func() {
		g.basic("Name", g.pick("Flange DN50, stainless", "Dichtring Ø 40 mm, ölfest", "Drive belt 1250 mm"))
		g.aggregate("SellersItemIdentification", func() { g.basic("ID", "A-"+g.digits(6)) })
		g.aggregate("ClassifiedTaxCategory", g.taxCategory)
		for _, name := range g.some(0, "Colour", "Material") {
			g.aggregate("AdditionalItemProperty", func() {
				g.basic("Name", name)
				g.basic("Value", g.pick("grey", "steel"))
			})
		}
	})
	g.aggregate("Price", func() { g.amount("PriceAmount", price) })
}

// aggregate writes the elements of a path around their content.
func (g *Generator) aggregate(path string, content func()) {
	name, rest, nested := strings.Cut(path, "/")
	g.line("<cac:", name, ">")
	g.depth++
	if nested {
		g.aggregate(rest, content)
	} else {
		content()
	}
	g.depth--
	g.line("</cac:", name, ">")
}

func (g *Generator) basic(name, value string) {
	g.line("<cbc:", name, ">", value, "</cbc:", name, ">")
}

func (g *Generator) amount(name string, cents int) {
	g.line("<cbc:", name, ` currencyID="EUR">`, money(cents), "</cbc:", name, ">")
}
