package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/sqlname"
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

const maxViewColumns = 1000 // leaves room for fields that come later

// addViews asks for a view of each table below e that starts with a qualifier.
// Tables and columns must have their names, and taken has those of the tables.
func addViews(e *element, taken nameSet) {
	for _, child := range e.children {
		if child.namespace == "" && child.isTable() {
			addView(child, taken)
			addViews(child, taken)
		}
	}
}

func addView(table *element, taken nameSet) {
	field := slice.Find(table.children, func(e *element) bool { return !idoc.IsMarker(e.entry.Name) && !idoc.PrecedesQualifier(e.entry.Name) })
	if field == nil || !idoc.IsQualifier(field.entry.Name) || field.entry.Format != textFormat || field.isTable() {
		return
	}
	values := field.values
	if field.texts.blank() {
		values = idoc.QualifierValues(field.local)
	}
	view := sqlname.View(table.entry.Table, field.columnName())
	if values = valuesThatFit(values, table); len(values) > 0 && isPlain(view) && !taken[view] {
		table.entry.Qualifier, table.entry.Values = field.local, values
		taken[view] = true
	}
}

// valuesThatFit returns the values whose columns in table's view have distinct names, and stay within the limits.
func valuesThatFit(values []string, table *element) (fitting []string) {
	columns, longest := 0, 0
	for _, e := range table.inRow() {
		if e.isField() {
			columns, longest = columns+1, max(longest, len(e.columnName()))
		}
	}
	if columns == 1 {
		return nil // there is only the qualifier
	}
	prefixes := nameSet{}
	for _, value := range values {
		prefix := sqlname.ViewPrefix(value)
		if !prefixes[prefix] && len(prefix)+longest <= sqlname.MaxLength && (len(fitting)+1)*columns <= maxViewColumns {
			fitting = append(fitting, value)
			prefixes[prefix] = true
		}
	}
	return fitting
}
