package tune

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A field is what a format is fitted to.
type field struct {
	*texts
	meaning meaning
	sap     bool // it is in an IDoc
	absent  int  // how often its parent came without it
	// alwaysWritten means that the element is written even if its column is NULL,
	// because it is a row or has a value in an attribute.
	alwaysWritten bool
	lenient       bool   // a text that cannot be read is kept, and rejects nothing
	current       string // the typed steps that a mapping has for it, or ""
	zone          zone
	declared      *xsd.Value       // its type in a schema, or nil
	typed         *metadata.Column // a view needs it to have the type of this column; may be nil
	onlyWidens    bool             // its current steps stay in front, and only more with "or" may follow
	rejectsWords  bool             // no word but one for nothing may be added as NULL, since nobody checks that it is no number
	isCode        bool             // a view needs it to be text or a number
	holdsAnything bool             // its name, such as Value, leaves open what the next document puts there
	namesAmount   bool             // its name has an amount's word, though not at its end
	hasAmountWord bool             // anywhere in its name, whatever that means
	mayBeCode     bool             // whole numbers alone do not make it a number

	bySender map[*sender]string // current, for those of the mapping's senders that have their own
	senders  []*sender          // those that have a habit
	usual    notation           // of the samples without a sender, over all their fields

	// The rest is set in a pool.
	sender   *sender // who wrote all the texts, if that is known
	notation notation
	settled  []dayOrder
}

// A fit is a format for a field, and what it makes of the samples.
type fit struct {
	format   string
	bySender map[*sender]string // the formats of the senders that need their own
	steps    int                // how many were added with "or"

	misses int      // occurrences that it would not reproduce
	nulls  []string // the example texts that it reads as NULL
	// Odd occurrences cannot be read, and some of those because they are ambiguous. Words are read as NULL, though they may mean more.
	odd, ambiguous, words int
	losesStored           bool // it cannot read a text of a stored document, or reads a word in one as NULL
	addsWords             bool // it reads a word as NULL that the field has not had for that

	keepInvalid bool            // it needs `invalid: keep`
	warning     *record.Problem // what the user should check; it has no Path yet
}

// fit chooses a field's format, for inference and tuning alike. The first type that reads all texts wins, and a mapped
// field's own is tried first. A type that leaves a few of them unread comes next, and text is the last resort.
func (f *formats) fit(field field) fit {
	if field.typed != nil {
		return f.fitTyped(field)
	}
	var best fit
	for _, t := range f.typesFor(field) {
		switch c, found := fitAs(t, f.poolsOf(t, field)); {
		case !found, c.losesStored && field.current == "" && (t.IsNumber() || field.isMapped):
		case c.odd == 0 && c.words == 0 && field.allowsNulls(t, c), field.lenient && t == f.typeOf(field.current):
			return c
		case best.format == "" && field.allowsNulls(t, c) && field.tolerates(t, c):
			best = c
		}
	}
	if best.format == "" {
		return textFit(field)
	}
	return best
}

// fitTyped chooses only how a field is written. It keeps its type, however many texts do not fit.
func (f *formats) fitTyped(field field) fit {
	t := field.typed.Type
	if t == formatter.Text && field.current == "" {
		return textFit(field)
	}
	c, found := fitAs(t, f.poolsOf(t, field))
	if !found {
		c = f.measure(cmp.Or(field.current, field.typed.FormatText), field)
		c.bySender, c.keepInvalid, c.warning = field.bySender, c.odd > 0 && !t.IsNumber(), f.oddWarning(c, field)
	}
	return c
}

// fitAs fits a format of one type to the texts of each pool.
func fitAs(t formatter.Type, pools []pool) (all fit, found bool) {
	for _, p := range pools {
		c, found := p.best(t, p.field)
		if !found {
			return fit{}, false
		}
		if p.sender == nil {
			all.format, all.bySender = c.format, map[*sender]string{}
		} else if c.format != all.format || p.bySender[p.sender] != "" {
			all.bySender[p.sender] = c.format
		}
		all.misses, all.nulls = all.misses+c.misses, append(all.nulls, c.nulls...)
		all.odd, all.ambiguous, all.words = all.odd+c.odd, all.ambiguous+c.ambiguous, all.words+c.words
		all.addsWords, all.losesStored = all.addsWords || c.addsWords, all.losesStored || c.losesStored
		all.warning = cmp.Or(all.warning, p.oddWarning(c, p.field), p.rereadWarning(c.format, p.was, p.field))
	}
	all.keepInvalid = all.odd > 0 && !t.IsNumber()
	return all, true
}

// A field that only its values typed stays text if more than one value in oddShare does not fit.
const oddShare = 5

// allowsNulls reports whether a column is worth its type although it lacks some values, if it does.
// An item number or an identifier is not: NULL would lose what it links.
func (field field) allowsNulls(t formatter.Type, c fit) bool {
	switch {
	case c.odd == 0 && !c.addsWords, decidesType(field.declared):
		return true
	case field.meaning == label, field.meaning == counter, t == formatter.Boolean:
		return false
	case field.current == "" && field.countIf(isWord) == field.count():
		return false
	case t == formatter.Bigint:
		return field.meaning == amount
	case t == formatter.Numeric && field.meaning != amount && isGuessed(c.format) && !field.any(isFraction):
		return field.namesAmount && c.odd == c.ambiguous
	}
	return true
}

// tolerates reports whether few enough texts do not fit. An amount by its name or its schema needs only half of them to be numbers.
func (field field) tolerates(t formatter.Type, c fit) bool {
	if t.IsNumber() && (field.meaning == amount || field.namesAmount || decidesType(field.declared)) {
		return 2*(c.odd-c.ambiguous+c.words) <= field.count()-field.countIf(meansNothing)
	}
	return (c.odd+c.words)*oddShare <= field.count()-field.countIf(meansNothing)
}

// oddWarning points at the first text that a format leaves out of the column, if that is news.
func (f *formats) oddWarning(c fit, field field) *record.Problem {
	chain := f.compile(c.format)
	odd := field.firstWith(chain, unreadable)
	word := slice.Find(field.examples, func(ex *example) bool {
		return slices.Contains(c.nulls, ex.text) && isWord(ex.text) && !meansNothing(ex.text)
	})
	switch {
	case odd == nil && c.words > 0:
		return word.problem("this word is read as NULL, so a sum leaves it out; if it stands for a number, take it out of null(…)")
	case odd == nil || field.lenient && !chain.Type().IsNumber():
		return nil
	case field.lenient:
		return odd.problem("such a value is NULL, and a sum misses it; remove `invalid: keep` to have its document rejected")
	case !chain.Type().IsNumber():
		return odd.problem(fmt.Sprintf("%s cannot read a few values such as this, so they are NULL in the column, and `invalid: keep` keeps their text", c.format))
	}
	_, err := chain.Parse(odd.text)
	return odd.problem(fmt.Sprintf("documents with such a value are rejected, since a sum would miss it: %v; "+
		"find out what the sender means, and say it in the format or under senders:", err))
}

// best tries each step of a type, with what must follow it and with each way to write NULL.
// It returns the first that reads the most, with the fewest steps, and reproduces the most.
func (f *formats) best(t formatter.Type, field field) (best fit, found bool) {
	isMapped := field.current != "" && f.typeOf(field.current) == t
	consider := func(format string, steps int) fit {
		c := f.measure(format, field)
		c.steps = steps
		moreMisses := c.misses - best.misses
		if isMapped && steps > 0 { // a mapping's format stays in front, and so keeps writing
			moreMisses = 0
		}
		isBetter := cmp.Or(c.odd-best.odd, c.steps-best.steps, moreMisses) < 0
		if c.format != "" && (!found || isBetter) && f.isSafe(format, field) {
			best, found = c, true
		}
		return c
	}
	further := f.furtherSteps(t, field)
	for _, s := range f.stepsOfType(t, field) {
		nulls := slices.Clone(consider(s.String(), 0).nulls)
		tail, steps := "", 0
		if chain := f.compile(s.String()); s.name == field.current || field.any(func(text string) bool { return reads(chain, text) }) || t.IsNumber() {
			tail, steps = f.widen(s.String(), further, field)
		}
		if steps > 0 {
			consider(s.String()+tail, steps)
		}
		for _, null := range slices.DeleteFunc(nulls, func(null string) bool { return isWord(null) || field.onlyWidens }) {
			consider(s.with(stringArg("null", null)).String()+tail, steps)
		}
		if found && best.misses+best.odd+best.steps == 0 {
			break
		}
	}
	return best, found
}

// measure runs a format on a field. The result is zero if the format does not compile.
func (f *formats) measure(format string, field field) fit {
	chain := f.compile(format)
	if chain == nil {
		return fit{}
	}
	result := fit{format: format}
	if _, present, _ := chain.Format(formatter.Value{}); present {
		result.misses = field.absent
	}
	for _, ex := range field.examples {
		value, outcome := try(chain, ex.text)
		result.losesStored = result.losesStored || ex.isStored && (outcome == unreadable || !value.Valid && isWord(ex.text) && !meansNothing(ex.text))
		switch {
		case outcome == unreadable:
			if result.odd += ex.count; isAmbiguous(chain, ex.text) {
				result.ambiguous += ex.count
			}
		case !value.Valid:
			result.nulls = append(result.nulls, ex.text)
			if isWord(ex.text) && !f.expects(field, ex.text) {
				if result.addsWords = true; !meansNothing(ex.text) {
					result.words += ex.count
				}
			}
		}
		if outcome != reproduced && (outcome != dropped || ex.text != "" || !field.alwaysWritten) || ex.isMixed && !field.isMapped {
			result.misses += ex.count
		}
	}
	return result
}

// expects reports whether the mapping or the schema already has a word for NULL.
func (f *formats) expects(field field, word string) bool {
	if field.declared != nil && slices.Contains(wordsFor(field.declared), trim(word)) {
		return true
	}
	return field.current != "" && accepts(f.compile(field.current), word)
}

func isAmbiguous(chain formatter.Formatter, text string) bool {
	_, err := chain.Parse(text)
	return errors.As(err, new(*formatter.AmbiguousError))
}
