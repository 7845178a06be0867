package tune

import (
	"regexp"
	"slices"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/xsd"
)

// stringTypes are the built-in types of XML Schema that allow any text.
var stringTypes = listOf(`string normalizedString token anySimpleType union`)

// decidesType reports whether a schema says more of a field than that it is some string. The value may be nil.
func decidesType(v *xsd.Value) bool {
	return v != nil && (len(v.Values) > 0 || !stringTypes.has(v.Type))
}

// declaredMeaning corrects what a field's name says by its schema.
func declaredMeaning(field field) meaning {
	v, named := field.declared, field.meaning
	switch {
	case v == nil || decidesType(v) || v.Type == "anySimpleType" || v.Type == "union":
		return named
	case named == amount || temporalStepNames[named] != nil:
		return named
	case field.namesAmount && field.any(isFraction):
		return amount
	}
	return meaningOfPattern(v.Pattern, named)
}

// meaningOfPattern tries a pattern on texts that only an amount or a date has. Any other string is a label.
func meaningOfPattern(pattern string, named meaning) meaning {
	compiled, err := regexp.Compile(`^(?:` + pattern + `)$`)
	allows := func(texts string) bool { return err == nil && slices.ContainsFunc(listOf(texts), compiled.MatchString) }
	switch {
	case allows("A AB ABCDEFGH ABCDEFGHIJ ABCD-EF-GH 1.2.3"):
	case allows("2026-01-31 2026-01-31T08:15:00 2026-01-31T08:15:00Z 2026-01-31T08:15:00+01:00 31.01.2026 31/01/2026 01/31/2026") && !allows("20-26-01-31"),
		allows("20260131") && !allows("20269999"):
		return date
	case named != label && allows("0.5 0.50 0.500 0.5000 0.500000 0,5 0,50") && allows("12.5 12.50 12.500 12.5000 12.500000 12,5 12,50"):
		return amount
	}
	return label
}

// wordsFor returns the words that a type of numbers has besides. No column can hold them, or a sum would be no number.
func wordsFor(v *xsd.Value) []string {
	if v.IsFloat() {
		return append([]string{"INF", "+INF", "-INF", "NaN"}, v.Words...)
	}
	return v.Words
}

// textFit returns the format of a field that is text, with the white space that its schema gives it.
func textFit(field field) fit {
	result, isChanged := fit{format: textFormat}, false
	switch v := field.declared; {
	case v != nil && v.WhiteSpace == xsd.Collapse:
		result.format, isChanged = "TOKEN", field.hasBreaks || field.hasLooseSpaces
	case v != nil && v.WhiteSpace == xsd.Replace:
		result.format, isChanged = "NORMALIZED", field.hasBreaks
	}
	if isChanged {
		result.misses = 1
	}
	return result
}

// declaredSteps returns the candidates for a field whose type a schema decides.
func (f *formats) declaredSteps(field field) []step {
	v := field.declared
	if isDate := field.meaning == date || field.meaning == timestamp; isDate && !field.hasAmountWord && (v.IsInteger() || v.Type == "decimal" && v.Digits == len("YYYYMMDD")) {
		// As a number, 20260131 plus 30 would be 20260161.
		switch hasSamples := len(field.filled()) > 0; {
		case !hasSamples && v.Digits == len("YYYYMMDD"):
			return []step{newStep("date")}
		case !hasSamples:
			return nil
		case field.any(func(text string) bool { return isCompactDate(trim(text)[:min(len(trim(text)), len("YYYYMMDD"))]) }):
			return temporalCandidates(field)
		}
	}
	var numbers []step
	switch {
	case v.Type == "decimal", v.IsFloat(), v.IsLargeInteger() && (v.Digits == 0 || v.Digits > bigintDigits):
		numbers = append(f.decimalsFor(field), newStep("decimal"))
	case v.IsInteger():
		numbers = append(integersFor(field.filled()), newStep("integer"), newStep("decimal"))
	case v.Type == "boolean":
		return []step{flagStep("true", "false")}
	case v.Type == "date":
		return []step{layoutStep("date", isoLayout)}
	case v.Type == "time":
		steps := []step{layoutStep("time", isoLayout).with(truncating)}
		for _, s := range temporalCandidates(field) {
			if s.name == "time" && s.has("zone") {
				steps = append(steps, s.withOnce(truncating))
			}
		}
		return steps
	case v.Type == xsd.DateOrDateTime:
		return []step{{"timestamp", isoStep("timestamp", field.zone.name).with(truncating).args, ` or date("iso")`}}
	case v.Type == "dateTime", v.Type == "dateTimeStamp":
		return []step{isoStep("timestamp", field.zone.name).with(truncating)}
	}
	for i := range numbers {
		numbers[i].tail = orNull(wordsFor(v))
	}
	return numbers
}

// mayReject reports whether a format may fail on a text that a field can be expected to have, although no sample did.
// Dates may have any year, times an offset, and strings any text.
func (f *formats) mayReject(format string, field field) bool {
	t := f.typeOf(format)
	isExact := decidesType(field.declared) && (t.IsNumber() || t == formatter.Boolean && len(field.declared.Words) == 0)
	return t != formatter.Text && !isExact && (field.declared != nil || field.holdsAnything)
}

// needsKeep is mayReject, except for numbers. Those are read or rejected, since a sum would leave a NULL out.
func (f *formats) needsKeep(format string, field field) bool {
	return !f.typeOf(format).IsNumber() && f.mayReject(format, field)
}
