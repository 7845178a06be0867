package tune

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/metadata"
)

// maxRowWidth is how many columns a table gets. PostgreSQL's 8 kB row overflows
// at about 340 filled ones, however well it moves their values out of line.
const maxRowWidth = 250

const (
	// repeatingWords end the names of things that come in numbers.
	repeatingWords wordList = `line item entry ntry row record position`
	// repeatingNames repeat in UBL, CII, ISO 20022 and cXML, though often not in a sample.
	repeatingNames wordList = `
		Note AdditionalDocumentReference AdditionalItemProperty AllowanceCharge BillingReference CommodityClassification
		PartyIdentification PartyTaxScheme PaymentMeans TaxSubtotal TaxTotal
		IncludedNote AdditionalReferencedDocument ApplicableProductCharacteristic ApplicableTradeTax
		DesignatedProductClassification SpecifiedTaxRegistration SpecifiedTradeAllowanceCharge
		SpecifiedTradeSettlementPaymentMeans
		Stmt Rpt Ntfctn Bal NtryDtls TxDtls Ustrd Strd PmtInf CdtTrfTxInf DrctDbtTxInf
		ItemIn ItemOut InvoiceDetailOrder Credential Extrinsic Classification`
)

// mayRepeat reports whether an element's name shows that it may repeat, even if no sample does.
func mayRepeat(name, parent string) bool {
	last := func(name string) string {
		words := wordsOf(name)
		return words[len(words)-1]
	}
	singular, container := metadata.DefaultName(name), metadata.DefaultName(parent)
	plurals := []string{singular + "s", singular + "es", strings.TrimSuffix(singular, "y") + "ies", singular + "_list"}
	// An InvoiceLine has one Item, and an AddressLine one Line.
	isPart := repeatingWords.has(singular) && last(parent) == "line"
	return repeatingNames.has(name) || slices.Contains(plurals, container) || repeatingWords.has(last(name)) && !isPart
}

// splitWideRows gives the widest wrappers tables until every row is narrow
// enough, and returns how many columns e adds to the row around it.
func splitWideRows(e *metadata.ElementSpec) (width int) {
	if e.Format != "" {
		width++
	}
	widths := map[*metadata.ElementSpec]int{}
	for _, child := range e.Children {
		widths[child] = splitWideRows(child)
		width += widths[child]
	}
	widestFirst := func(a, b *metadata.ElementSpec) int { return cmp.Compare(widths[b], widths[a]) }
	for _, child := range slices.SortedStableFunc(slices.Values(e.Children), widestFirst) {
		if width <= maxRowWidth || widths[child] <= 1 {
			break
		}
		child.Table = strings.Join(wordsOf(child.Name), "_")
		width -= widths[child]
	}
	if e.Table != "" {
		return 0
	}
	return width
}
