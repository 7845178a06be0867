package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/sqlname"
)

const (
	// repeatingWords end the names of elements that usually repeat.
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
	singular, container := sqlname.Default(name), sqlname.Default(parent)
	plurals := []string{singular + "s", singular + "es", strings.TrimSuffix(singular, "y") + "ies", singular + "_list"}
	// An InvoiceLine has one Item, and an AddressLine one Line.
	isPart := repeatingWords.has(singular) && lastWord(parent) == "line"
	return repeatingNames.has(name) || slices.Contains(plurals, container) || repeatingWords.has(lastWord(name)) && !isPart
}
