package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/record"
)

const (
	maxPatterns      = 512 // for one field
	maxPatternLength = 64
	maxFreeTexts     = 32 // texts without a pattern that a mapped field tells apart
	blanks           = " \t\r\n"
)

// texts summarize all the texts of one field. Every candidate format
// treats an example in the same way as the texts that it represents.
type texts struct {
	examples []*example // as first seen
	shapes   map[string]*shape
	// freeText is the first of the texts that have no pattern, or that came after
	// too many patterns. Only text is proposed for it, so it has examples only
	// where a mapping brings formats of its own.
	freeText example
	own      *ownFormats
	// varied means that some text differs from the first.
	varied  bool
	outline outline
}

// ownFormats are what a mapping that is being tuned does to a field's texts, or might.
type ownFormats struct {
	cut      func(string) formatter.Value // the field's text steps; nil if it has none
	probes   []formatter.Formatter        // the field's own typed step comes first
	freeText int                          // how many shapes stand for free text
}

// An example is the first of count texts that are alike.
type example struct {
	text  string
	count int
	origin
	outcomes string // what the probes of its shape make of it
}

// An origin is where a text was found.
type origin struct {
	file string
	line int
}

// problem returns a problem at this text. Its Path is left to the caller.
func (ex *example) problem(cause string) *record.Problem {
	return &record.Problem{Reason: record.Invalid, File: ex.file, Line: ex.line, Value: record.Excerpt(ex.text), Cause: cause}
}

// A shape is the texts of one pattern. Whether they are dates and times does not
// show in a pattern, so they are told apart by what such formats make of them.
type shape struct {
	probes   []formatter.Formatter
	examples []*example
}

func (t *texts) add(text string, at origin, formats *formats) {
	if t.own != nil && t.own.cut != nil {
		kept := t.own.cut(text)
		if text = kept.Text; !kept.Valid {
			return
		}
	}
	s := t.shapeOf(text, formats)
	if s == nil {
		if t.freeText.count++; t.freeText.count == 1 {
			t.freeText.text, t.freeText.origin = strings.Clone(record.Excerpt(text)), at
		}
		if t.own == nil {
			return
		}
		s = t.freeTextShape(text)
	}
	t.varied = t.varied || len(t.examples) > 0 && text != t.examples[0].text
	t.outline.add(text)
	outcomes := make([]byte, 0, 32)
	var first formatter.Value
	for i, probe := range s.probes {
		value, outcome := try(probe, text)
		outcomes = append(outcomes, byte(outcome))
		// 01/01/2026 cannot stand for 01/02/2026, which two formats read as different days.
		if i == 0 {
			first = value
		} else if value != first {
			outcomes = append(outcomes, '!')
		}
	}
	if i := slices.IndexFunc(s.examples, func(ex *example) bool { return ex.outcomes == string(outcomes) }); i >= 0 {
		s.examples[i].count++
		return
	}
	ex := &example{strings.Clone(text), 1, at, string(outcomes)}
	s.examples = append(s.examples, ex)
	t.examples = append(t.examples, ex)
}

// shapeOf returns nil for free text.
func (t *texts) shapeOf(text string, formats *formats) *shape {
	var buffer [maxPatternLength + 1]byte
	pattern, ok := appendPattern(buffer[:0], text)
	if !ok {
		return nil
	}
	s := t.shapes[string(pattern)]
	if s != nil || len(t.shapes) >= maxPatterns {
		return s
	}
	s = t.addShape(string(pattern))
	for _, m := range temporalStepsFor(text) {
		if probe := formats.compile(m.String()); probe != nil {
			s.probes = append(s.probes, probe)
		}
	}
	return s
}

// freeTextShape gives each of the first few texts a shape, and one to all the rest.
// No candidate step can read that many different words.
func (t *texts) freeTextShape(text string) *shape {
	const mark = "\x00" // which no pattern has
	key := mark + record.Excerpt(text)
	if t.shapes[key] == nil && t.own.freeText >= maxFreeTexts {
		key = mark
	}
	if s := t.shapes[key]; s != nil {
		return s
	}
	t.own.freeText++
	return t.addShape(key)
}

func (t *texts) addShape(key string) *shape {
	s := &shape{}
	if t.own != nil {
		s.probes = slices.Clone(t.own.probes)
	}
	if t.shapes == nil {
		t.shapes = map[string]*shape{}
	}
	t.shapes[key] = s
	return s
}

// appendPattern appends text with a 9 for each digit whose value does not affect
// how it is written. What does affect it is a leading zero, a zero that ends a
// fraction, an exponent, a zone's offset, and whether all digits are zeros.
// It is not ok if text is not a number, date, time or boolean.
func appendPattern(dst []byte, text string) (pattern []byte, ok bool) {
	if len(text) > maxPatternLength {
		return nil, false
	}
	if isBoolean(text) {
		return append(dst, text...), true
	}
	var started, inFraction, inTime, inSuffix, nonzero bool
	for i := range len(text) {
		c := text[i]
		switch c {
		case '0':
			endsFraction := inFraction && (i+1 == len(text) || !isDigit(text[i+1]))
			if started && !endsFraction && !inSuffix {
				c = '9'
			}
			started = true
		case '1', '2', '3', '4', '5', '6', '7', '8', '9':
			started = true
			nonzero = true
			if !inSuffix {
				c = '9'
			}
		case '.', ',':
			inFraction = true
		case ':':
			inTime = true
		case '+', '-':
			inSuffix = inSuffix || inTime
		case 'E', 'e':
			inSuffix = true
		case 'T', 'Z', '/', ' ', '\t', '\r', '\n':
		default:
			return nil, false
		}
		dst = append(dst, c)
	}
	if nonzero {
		dst = append(dst, '!')
	}
	return dst, true
}

func (t *texts) any(holds func(text string) bool) bool {
	return slices.ContainsFunc(t.examples, func(ex *example) bool { return holds(ex.text) })
}

// firstWith returns the first example on which a format has that outcome, or nil.
func (t *texts) firstWith(chain formatter.Formatter, wanted outcome) *example {
	for _, ex := range t.examples {
		if _, got := try(chain, ex.text); got == wanted {
			return ex
		}
	}
	return nil
}

// count returns how many texts are neither blank nor SAP's mark for no data.
func (t *texts) count() (n int) {
	if t.own == nil {
		n = t.freeText.count
	}
	return n + t.countIf(isFilled)
}

// countIf counts the occurrences that the examples stand for, where a condition holds.
func (t *texts) countIf(holds func(text string) bool) (n int) {
	for _, ex := range t.examples {
		if holds(ex.text) {
			n += ex.count
		}
	}
	return n
}

func isFilled(text string) bool { return trim(text) != "" && trim(text) != idoc.NoData }

// only reports whether there is no other text than the given one.
func (t *texts) only(text string) bool {
	return (t.freeText.count == 0 || t.own != nil) && !t.varied && !t.any(func(other string) bool { return other != text })
}

// blank reports whether no text is more than white space.
func (t *texts) blank() bool {
	return t.freeText.count == 0 && !t.any(func(text string) bool { return trim(text) != "" })
}

// filled returns the examples' texts, except those that every typed step reads as NULL.
func (t *texts) filled() []string {
	var filled []string
	for _, ex := range t.examples {
		if isFilled(ex.text) {
			filled = append(filled, ex.text)
		}
	}
	return filled
}

// mayBeNull is true of every text that a built-in step reads as NULL, and of a few more.
func mayBeNull(text string) bool {
	for i := range len(text) {
		if c := text[i]; c > '0' && c != ':' && c != 'T' && c != 'Z' {
			return i > 0 && strings.Contains(text, "0000-00-00T")
		}
	}
	return true
}

func trim(text string) string    { return strings.Trim(text, blanks) }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isBoolean(text string) bool { return trim(text) == "true" || trim(text) == "false" }

func occurrences(examples []*example) (total int) {
	for _, ex := range examples {
		total += ex.count
	}
	return total
}
