package tune

import (
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/formatter"
)

const textFormat = "text"

// formats compiles each format once.
type formats struct {
	registry *formatter.Registry
	named    map[string]string // the formatters of a mapping that is being tuned
	chains   map[string]*formatter.Chain
}

func newFormats(registry *formatter.Registry) *formats {
	return &formats{registry: registry, chains: map[string]*formatter.Chain{}}
}

// compile returns nil for a format that the registry refuses, such as one with
// an impossible zone: candidates are guesses.
func (f *formats) compile(format string) *formatter.Chain {
	chain, ok := f.chains[format]
	if !ok {
		chain, _ = f.registry.Compile(format, f.named)
		f.chains[format] = chain
	}
	return chain
}

// An outcome is what a format makes of a text.
type outcome int

const (
	unreadable outcome = iota
	dropped            // NULL, and left out
	altered            // written back in another spelling
	reproduced
)

func try(chain formatter.Formatter, text string) outcome {
	value, err := chain.Parse(text)
	if err != nil {
		return unreadable
	}
	switch written, present, err := chain.Format(value); {
	case err != nil:
		return unreadable
	case !present:
		return dropped
	case written != text:
		return altered
	}
	return reproduced
}

// A step is a typed step with its arguments: a candidate for a field's format.
type step struct {
	name string
	args []string
}

func newStep(name string, args ...string) step { return step{name, args} }

func (s step) with(args ...string) step { return step{s.name, slices.Concat(s.args, args)} }

// String returns the shortest spelling, which may be a predefined name.
func (s step) String() string {
	if len(s.args) == 0 {
		return s.name
	}
	switch format := s.name + "(" + strings.Join(s.args, ", ") + ")"; format {
	case "leading_zeros(6)":
		return "ITEM_NO"
	case "leading_zeros(4)":
		return "LINE_NO"
	default:
		return format
	}
}

// A field is what a format is fitted to.
type field struct {
	*texts
	meaning meaning
	sap     bool // it is in an IDoc
	absent  int  // how often its parent came without it
	// anchored means that the element is written even if its column is NULL,
	// because it is a row or has a value in an attribute.
	anchored bool
	lenient  bool // a text that cannot be read is kept, and rejects nothing
}

// A fit is a format that reads all of a field's texts.
type fit struct {
	format string
	misses int      // occurrences that it would not reproduce
	nulls  []string // the witnesses that it reads as NULL
}

// fit returns the first of the candidates that miss least, or text if none reads everything.
func (f *formats) fit(field field) fit {
	if best, found := f.best(field, f.candidates(field)); found {
		return best
	}
	return fit{format: textFormat}
}

// best returns the first that misses least among steps and their spellings of NULL.
func (f *formats) best(field field, steps []step) (best fit, found bool) {
	consider := func(s step) fit {
		result, ok := f.measure(s.String(), field)
		if ok && (!found || result.misses < best.misses) {
			best, found = result, true
		}
		return result
	}
	for _, s := range steps {
		for _, null := range consider(s).nulls {
			consider(s.with("null=" + strconv.Quote(null)))
		}
		if found && best.misses == 0 {
			break
		}
	}
	return best, found
}

// measure runs a format on a field. It is not ok if a text would be rejected.
func (f *formats) measure(format string, field field) (_ fit, ok bool) {
	chain := f.compile(format)
	if chain == nil {
		return fit{}, false
	}
	result := fit{format: format}
	if _, present, _ := chain.Format(formatter.Value{}); present {
		result.misses = field.absent
	}
	for _, w := range field.witnesses {
		switch outcome := try(chain, w.text); {
		case outcome == unreadable && !field.lenient:
			return fit{}, false
		case outcome == unreadable, outcome == altered, outcome == dropped && (w.text != "" || !field.anchored):
			result.misses += w.count
		}
		if value, err := chain.Parse(w.text); err == nil && !value.Valid {
			result.nulls = append(result.nulls, w.text)
		}
	}
	return result, true
}

// candidates returns the typed steps that a field's name and texts suggest, the most wanted first.
func (f *formats) candidates(field field) []step {
	filled := field.filled()
	switch {
	case field.meaning == label, field.prose.count > 0, len(filled) == 0 && !field.sap:
		return nil
	case slices.ContainsFunc(filled, isBoolean):
		return []step{newStep("flag", `"true"`, `"false"`)}
	case field.meaning == counter:
		return integersFor(filled)
	case field.meaning == amount, field.meaning == unknown && areFractions(filled):
		return f.decimalsFor(field)
	}
	return momentCandidates(filled, field.meaning)
}

// appendNew appends the steps that are not in the list yet.
func appendNew(list []step, steps ...step) []step {
	for _, s := range steps {
		if !slices.ContainsFunc(list, func(old step) bool { return old.name == s.name && slices.Equal(old.args, s.args) }) {
			list = append(list, s)
		}
	}
	return list
}
