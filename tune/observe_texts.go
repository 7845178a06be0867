package tune

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

const (
	maxPatterns      = 512 // for one field
	maxPatternLength = 64
	maxFreeTexts     = 16 // texts without a pattern that a field tells apart
	blanks           = " \t\r\n"
)

// texts summarize all the texts of one field. Every candidate format
// treats an example in the same way as the texts that it represents.
type texts struct {
	examples []*example // as first seen
	shapes   map[string]*shape
	// free has the texts that have no pattern, or that came after too many patterns. The key "" is for all the rest.
	free map[string]*shape
	// varied means that some text differs from the first.
	varied bool
	// Some text has a tab or a line end, or a space that is at its edge or beside another.
	hasBreaks, hasLooseSpaces bool
	outline                   outline

	isMapped  bool                  // a mapping that is being tuned has the field
	ownFormat *formatter.Chain      // that it has there; nil if that changes no text
	ownProbes []formatter.Formatter // its typed steps there, and those of its senders
}

// An example is the first of count texts that are alike.
type example struct {
	text  string
	count int
	origin
	outcomes string // what the probes of its shape make of it
	isMixed  bool   // it stands for texts that are not alike
	bySender map[*sender]*example
}

// An origin is where a text was found.
type origin struct {
	file     string
	line     int
	sender   *sender // nil if unknown
	isStored bool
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
	if t.ownFormat != nil {
		kept := cmp.Or(at.sender, &sender{}).mapped.Format(t.ownFormat).Cut(text)
		if text = kept.Text; !kept.Valid {
			return
		}
	}
	s := t.shapeOf(text, formats)
	t.hasBreaks = t.hasBreaks || strings.ContainsAny(text, "\t\r\n")
	t.hasLooseSpaces = t.hasLooseSpaces || strings.HasPrefix(text, " ") || strings.HasSuffix(text, " ") || strings.Contains(text, "  ")
	if len(s.probes) == 0 && len(text) > maxPatternLength { // no candidate reads it, and it may be huge
		text, t.varied = record.Excerpt(text), true
	}
	t.varied = t.varied || len(t.examples) > 0 && text != t.examples[0].text
	t.outline.add(text)
	outcomes := make([]byte, 0, 32)
	var first formatter.Value
	for _, probe := range s.probes {
		value, outcome := try(probe, text)
		outcomes = append(outcomes, byte(outcome))
		// 01/01/2026 cannot stand for 01/02/2026, which two formats read as different days.
		if !first.Valid {
			first = value
		} else if value != first {
			outcomes = append(outcomes, '!')
		}
	}
	i := slices.IndexFunc(s.examples, func(ex *example) bool { return ex.outcomes == string(outcomes) })
	if i < 0 {
		ex := &example{text: strings.Clone(text), origin: at, outcomes: string(outcomes), isMixed: s == t.free[""]}
		i, s.examples, t.examples = len(s.examples), append(s.examples, ex), append(t.examples, ex)
	}
	s.examples[i].add(text, at)
}

func (ex *example) add(text string, at origin) {
	if ex.count++; at.sender == nil {
		return
	}
	own := ex.bySender[at.sender]
	if own == nil {
		own = &example{text: strings.Clone(text), origin: at, isMixed: ex.isMixed}
		ex.bySender = put(ex.bySender, at.sender, own)
	}
	own.count++
}

func (t *texts) shapeOf(text string, formats *formats) *shape {
	var buffer [maxPatternLength + 1]byte
	pattern, ok := appendPattern(buffer[:0], text)
	if !ok {
		pattern, ok = appendNamedMonth(buffer[:0], text)
	}
	s := t.shapes[string(pattern)]
	switch {
	case !ok, s == nil && len(t.shapes) >= maxPatterns:
		return t.freeShape(text)
	case s != nil:
		return s
	}
	s = &shape{probes: slices.Clone(t.ownProbes)}
	t.shapes = put(t.shapes, string(pattern), s)
	for _, m := range temporalStepsFor(text) {
		if probe := formats.compile(m.String()); probe != nil {
			s.probes = append(s.probes, probe)
		}
	}
	return s
}

// freeShape gives each of the first few texts a shape, and one to all the rest.
// No candidate step can read that many different words.
func (t *texts) freeShape(text string) *shape {
	key := text[:min(len(text), maxPatternLength)]
	if len(t.free) >= maxFreeTexts && t.free[key] == nil {
		key = ""
	}
	if t.free[key] == nil {
		t.free = put(t.free, strings.Clone(key), &shape{probes: t.ownProbes})
	}
	return t.free[key]
}

// appendNamedMonth is appendPattern for a date with the name of its month.
func appendNamedMonth(dst []byte, text string) (pattern []byte, ok bool) {
	mayBeDate := len(text) >= len("1May2026") && len(text) <= maxPatternLength && (strings.Contains(text, "20") || strings.Contains(text, "19"))
	if !mayBeDate || !nameAfter.MatchString(trim(text)) && !nameFirst.MatchString(trim(text)) {
		return nil, false
	}
	return append(dst, letter.ReplaceAllString(digit.ReplaceAllString(text, "9"), "a")...), true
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
		case '\'', 0xc2, 0xa0, 0xe2, 0x80, 0x99, 0xaf: // the bytes of what else stands between thousands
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
	return slice.Find(t.examples, func(ex *example) bool {
		_, got := try(chain, ex.text)
		return got == wanted && ex.count > 0
	})
}

// count returns how many texts are neither blank nor SAP's mark for no data.
func (t *texts) count() int { return t.countIf(isFilled) }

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
	return !t.varied && !t.any(func(other string) bool { return other != text })
}

// blank reports whether no text is more than white space.
func (t *texts) blank() bool {
	return !t.any(func(text string) bool { return trim(text) != "" })
}

// filled returns the examples' texts, except those that every typed step reads as NULL.
func (t *texts) filled() []string {
	return slice.Filter(slice.Map(t.examples, func(ex *example) string { return ex.text }), isFilled)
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
