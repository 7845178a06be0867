package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
)

// maxSearched limits the indexes of a mapping, since each slows loading. A schema may have hundreds of references.
const maxSearched = 12

var (
	// numberWords say that a field is a number, and not of what.
	numberWords = listOf(`id identifier identification number num no nr nb ref reference referenced issuer assigned numero nummer`)
	// quotedWords name what people ask for by its number.
	quotedWords = listOf(`order po purchaseorder invoice delivery despatch dispatch shipment credit debit stmt statement msg
		ordine fattura ddt bestellung auftrag rechnung lieferschein pedido factura commande facture`)
	// paperWords may follow those, as in DespatchAdvice.
	paperWords = listOf(`document documento advice note header hdr acquisto`)
	// quotedNames are whole names and ends of paths, in words.
	quotedNames = listOf(`exchanged_document_id dati_generali_documento_numero end_to_end_id
		bestellnummer auftragsnummer rechnungsnummer lieferscheinnummer`)
)

// addSearch gives `search` to the new fields that people are likely to quote, and perhaps to the mapped ones too.
// The outermost come first, and there are no more than a mapping has room for.
func (d *drafter) addSearch(toMapped bool) {
	var fields []*element
	room := maxSearched
	for _, e := range d.root.all() {
		switch parent := e.parent; {
		case e.entry.Search:
			room--
		case parent == nil, !e.isField(), !metadata.IsSearchable(d.formats.typeOf(e.entry.Format)):
		case e.known != nil && d.standard.Mapping.IsSearched(e.known),
			d.sap && idoc.IsQuoted(parent.entry.Name, e.entry.Name), !d.sap && d.standard == nil && isQuoted(e):
			fields = append(fields, e)
		}
	}
	slices.SortStableFunc(fields, func(a, b *element) int { return strings.Count(a.path, "/") - strings.Count(b.path, "/") })
	for _, e := range fields[:max(0, min(len(fields), room))] {
		if e.mapped == nil {
			e.entry.Search = true
		} else if toMapped && !d.mapping.IsSearched(e.mapped) {
			e.entry.Search = true
			e.because("people quote it, so `find` should look in it")
		}
	}
}

// isQuoted reads the name of a field, and that of its parent if it says only "number". The document's own number is always quoted.
func isQuoted(field *element) bool {
	own := wordsOf(field.local)
	words := slices.Concat(wordsOf(field.parent.local), own)
	isFiller := func(word string) bool { return numberWords.has(word) || paperWords.has(word) }
	switch {
	case quotedNames.ends(strings.Join(words, "_")):
		return true
	case !numberWords.has(own[0]) && !numberWords.has(own[len(own)-1]):
		return false
	case field.parent.parent == nil && len(slice.Filter(own, isFiller)) == len(own):
		return true
	}
	subject := slices.DeleteFunc(words, isFiller)
	return len(subject) > 0 && quotedWords.has(subject[len(subject)-1])
}
