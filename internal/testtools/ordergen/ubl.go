package ordergen

import (
	"fmt"
	"time"
)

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
