package tune

import (
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
)

// A meaning is what a field's name says that it holds. It only proposes a type:
// every sample must agree. Each temporal meaning is also the name of its step.
type meaning idoc.Kind

const (
	unknown   = meaning(idoc.Unknown)
	label     = meaning(idoc.Label) // stays text, whatever it looks like
	amount    = meaning(idoc.Amount)
	counter   = meaning(idoc.Counter)
	date      = meaning(idoc.Date)
	timeOfDay = meaning(idoc.Time)
	timestamp = meaning(idoc.Timestamp)
)

// temporalStepNames has the steps that may read bare digits in a field of each temporal meaning.
var temporalStepNames = map[meaning][]string{
	date: {"date", "timestamp"}, timestamp: {"date", "timestamp"}, timeOfDay: {"time", "timestamp"},
}

// allowsWidth reports whether a field of an IDoc with this width, or 0 if that is
// unknown, can have the meaning. BAPIs give a flag the name of the field that it marks.
func (m meaning) allowsWidth(width int) bool {
	const longestPacked = 33 // 31 digits, a point and a sign
	switch {
	case width == 0:
		return true
	case m == date:
		return width == len("YYYYMMDD")
	case m == timeOfDay:
		return width == len("hhmmss")
	case m == timestamp:
		return width == len("YYYYMMDDhhmmss")
	case m == counter:
		return 1 < width && width <= bigintDigits
	}
	return 1 < width && width <= longestPacked
}

// A wordList is the words that mean one thing to some rule.
type wordList []string

func listOf(words string) wordList { return strings.Fields(words) }

func (l wordList) has(word string) bool { return slices.Contains(l, word) }

// ends reports whether name ends in one of the words.
func (l wordList) ends(name string) bool {
	return slices.ContainsFunc(l, func(w string) bool { return strings.HasSuffix(name, w) })
}

// The last words of names, in English and in the abbreviations of ISO 20022. Only
// labels need other languages: whatever has no known name is typed by its values.
//
//nolint:misspell // the words are not all English
var (
	labelWords = listOf(`id ids aid pid uid guid uuid identifier identity nr no nb num number code cd version vrsn ver vers release revision ref
		reference key name nm description desc text txt note comment comments remark line title subject type tp zone zip
		postcode phone telephone fax sku ean gtin iban account classification format extrinsic password secret`)
	// codeWords end the names of codes too, and codeHeads start or end them. Whole numbers alone do not make such a field a number.
	codeWords = listOf(`category class group kind level list method mode scheme status indicator flag reason office center centre unit currency
		element item paragraph`)
	codeHeads = listOf(`tipo cuenta cta conto konto cve num nr n`)
	// labelHeads start the names of labels in the languages that put the main word first. They may also end one.
	labelHeads = listOf(`id cod codice codigo código clave numero número numéro identificativo identificador identifiant
		identificacion identificación identificacao identificação
		version versione versao versão versión ver`)
	// labelEndings end labels in the languages that join their words.
	labelEndings = listOf(`nummer kennung schluessel schlüssel code kode version versie wersja verze`)
	amountWords  = listOf(`amount amt quantity qty price pric cost total subtotal sum balance money fee charge discount
		tax rate percent percentage pct factor weight volume measure length width height numeric
		cantidad importe precio quantidade quantita quantità importo prezzo quantite quantité montant prix menge betrag preis`)
	dateWords     = listOf(`date dt datum datetime dob birthday`)
	timeWords     = listOf(`time tm`)
	durationWords = listOf(`lead cycle response elapsed transit processing setup run total wait waiting`)
	// neutralWords say nothing themselves: an <Amount><Value> is an amount.
	neutralWords = listOf(`value val string content`)
	// doubtfulLabels end names of amounts too, such as vDesc for a discount. Outside SAP, the values decide.
	doubtfulLabels = listOf(`desc line account`)
	// counterNames are counters, although they end like labels.
	counterNames = listOf(`line_number line_no line_num position_number`)
)

// wordsOf returns the words of an XML name in lower case, without its @.
func wordsOf(local string) []string {
	return strings.Split(name{local: local}.defaultName(), "_")
}

func lastWord(name string) string {
	words := wordsOf(name)
	return words[len(words)-1]
}

// meaningOf reads the words of a name.
func meaningOf(name string) meaning {
	words := wordsOf(name)
	joined := strings.Join(words, "_")
	last := strings.TrimRight(words[len(words)-1], "0123456789")
	switch {
	case last == "count", counterNames.ends(joined), strings.HasPrefix(joined, "nb_of_"):
		return counter
	case labelWords.has(last), labelHeads.has(last), labelEndings.ends(last):
		return label
	case last == "timestamp", strings.Contains(joined, "date_time"), strings.Contains(joined, "dt_tm"):
		return timestamp
	case amountWords.has(last):
		return amount
	case timeWords.has(last) && slices.ContainsFunc(words, durationWords.has):
		return unknown
	case timeWords.has(last):
		return timeOfDay
	case slices.ContainsFunc(words, dateWords.has):
		return date
	case labelHeads.has(words[0]), words[0] == "c" && len(words) > 1: // in NF-e, cProd is the product's code
		return label
	}
	return unknown
}

// namedField returns what the names of a field and of its parent say. The document element has no parent.
func namedField(name, parent string, sap bool) field {
	words, last := wordsOf(name), lastWord(name)
	f := field{sap: sap, hasAmountWord: slices.ContainsFunc(words, amountWords.has)}
	f.mayBeCode = doubtfulLabels.has(last) || codeWords.has(last) || codeHeads.has(last) || codeHeads.has(words[0])
	switch {
	case sap:
		// A single word that is not in SAP's dictionary, such as TAX or LENGTH, is just as often a code or an indicator.
		if f.meaning = meaning(idoc.KindOf(name)); f.meaning == unknown && len(words) > 1 {
			f.meaning = meaningOf(name)
		}
	case parent == "":
	case doubtfulLabels.has(last):
		f.holdsAnything = true
	case len(words) == 1 && neutralWords.has(last):
		f.meaning = meaningOf(parent)
		f.holdsAnything = f.meaning == unknown
	default:
		f.meaning = meaningOf(name)
	}
	f.namesAmount = f.meaning == unknown && !f.mayBeCode && f.hasAmountWord && (!sap || len(words) > 1)
	return f
}

// afterSubject matches the rest of a description behind the words that say what the field is, as in "Date of birth".
var afterSubject = regexp.MustCompile(`(?i)( (of|in|on|at|for|from|to|until|per|when|der|des|für|von|ab|bis)\b| ?[(,]).*`)

// describedMeaning reads the description of an IDoc's field like a name. It counts only if the field's width agrees.
func describedMeaning(p part) meaning {
	const longestCode = 8 // "Sales tax" with fewer characters is rather a code than an amount
	subject := afterSubject.ReplaceAllString(p.Description, "")
	if subject == "" || p.Width == 0 {
		return unknown
	}
	m := meaningOf(subject)
	if temporalStepNames[m] != nil && timestamp.allowsWidth(p.Width) {
		return timestamp
	}
	if m.allowsWidth(p.Width) && (m == date || m == timeOfDay || m == amount && p.Width > longestCode) {
		return m
	}
	return unknown
}
