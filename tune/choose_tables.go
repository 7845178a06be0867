package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/internal/standard"
)

var (
	// repeatingWords end the names of elements that usually repeat.
	repeatingWords = listOf(`line item entry ntry row record position`)
	// repeatingNames repeat in cXML and in direct debits, which have no standard here.
	repeatingNames = listOf(`DrctDbtTxInf ItemIn ItemOut InvoiceDetailOrder Credential Extrinsic Classification`)
)

// mayRepeat reports whether an element's name shows that it may repeat, even if no sample does.
func mayRepeat(name, parent string) bool {
	singular, container := sqlname.Default(name), sqlname.Default(parent)
	plurals := []string{singular + "s", singular + "es", strings.TrimSuffix(singular, "y") + "ies", singular + "_list"}
	// An InvoiceLine has one Item, and an AddressLine one Line.
	isPart := repeatingWords.has(singular) && lastWord(parent) == "line"
	return standard.Repeats(name) || repeatingNames.has(name) || slices.Contains(plurals, container) || repeatingWords.has(lastWord(name)) && !isPart
}
