package evolve

import (
	"cmp"
	"fmt"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// wanted is a mapping with the formats that some senders have shown to be theirs, and why it was refused.
type wanted struct {
	*metadata.Mapping
	reason string
}

// Explain implements [inbound.Learner].
func (l *learner) Explain(a *record.Arrival) *record.Problem {
	switch {
	case !l.hasLearned.Load():
		return a.Problem
	case a.Problem == nil:
		return l.misread(a)
	case l.judge.Fits(a, false):
		return a.Problem
	}
	p, reason := *a.Problem, l.reasons[place{}]
	if m := a.Mapping; m != nil {
		reason = l.reasons[place{m.Name, p.Path}]
		if p.Reason == record.Repeated && m.Evolve == metadata.EvolveAll {
			reason = cmp.Or(reason, "a schema, a standard, a view or a derived column allows it only once")
		} else if p.Reason == record.Repeated {
			reason = "`evolve: all` in the mapping would let its columns move"
		}
	}
	if reason != "" {
		p.Cause += "; " + reason
	}
	return &p
}

// misread rejects a document that the mapping can read, if its sender's own formats would give another value, or none.
func (l *learner) misread(a *record.Arrival) *record.Problem {
	for _, w := range l.wanted {
		if w.Name != a.Mapping.Name {
			continue
		}
		coder := l.coders.Get().(*codec.Coder)
		defer l.coders.Put(coder)
		style, err := coder.Style(a.Message.Style)
		if err != nil {
			continue
		}
		again := coder.Decode(a.Message, style, codec.RawDocument{Text: a.Input, Position: a.Position, Line: a.Line, Type: a.Type, Mapping: w.Mapping})
		if again.Problem != nil {
			again.Problem.Cause += "; " + w.reason
			return again.Problem
		}
		read, meant := valuesOf(a), valuesOf(again)
		for _, e := range a.Mapping.Elements {
			for i, value := range meant[e.Path] {
				if len(read[e.Path]) == len(meant[e.Path]) && value != read[e.Path][i] {
					return &record.Problem{
						Reason: record.Invalid, File: a.Message.Name, Line: a.FirstLine(), Path: e.Path, Hint: record.HintTune,
						Cause: fmt.Sprintf("it would be read as %s, but its sender's notation makes it %s; %s", read[e.Path][i], value, w.reason),
					}
				}
			}
		}
	}
	return nil
}

// valuesOf returns the typed values of a document, by path.
func valuesOf(a *record.Arrival) map[string][]string {
	values := map[string][]string{}
	for _, row := range a.Rows {
		for i, c := range a.Mapping.Tables[row.Table].Columns {
			if c.Element != nil && c.Type != formatter.Text && row.Values[i].Valid {
				values[c.Element.Path] = append(values[c.Element.Path], formatter.Shortest(c.Type, row.Values[i]).Text)
			}
		}
	}
	return values
}
