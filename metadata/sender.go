package metadata

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
)

// MaxSenders is how many senders a mapping may have.
const MaxSenders = 1000

// A Sender gives some of the mapping's formatters another meaning, in the documents that meet its conditions.
// The nil Sender stands for all other documents.
type Sender struct {
	Name string
	When []Condition // each has the path of a field, and values as its column has them

	formats map[*formatter.Chain]*formatter.Chain // by the mapping's own, where the two differ
}

// Format returns what the format of a column, or of a part of one, means for this sender.
func (s *Sender) Format(format *formatter.Chain) *formatter.Chain {
	if s == nil {
		return format
	}
	return cmp.Or(s.formats[format], format)
}

// SenderOf returns the sender of a document, or nil. It asks for the first value that a field's column has in that document.
func (m *Mapping) SenderOf(firstValue func(*Element) formatter.Value) *Sender {
	if len(m.Senders) == 0 {
		return nil
	}
	values := map[string]string{}
	for _, field := range m.SenderFields {
		values[field.Path] = strings.TrimSpace(firstValue(field).Text)
	}
	fails := func(c Condition) bool {
		_, found := slices.BinarySearch(c.Values, values[c.Field])
		return !found
	}
	return slice.Find(m.Senders, func(s *Sender) bool { return !slices.ContainsFunc(s.When, fails) })
}

// Sender returns the sender with a name, or nil.
func (m *Mapping) Sender(name string) *Sender {
	return slice.Find(m.Senders, func(s *Sender) bool { return s.Name == name })
}

// Varies reports whether a format has another meaning for some sender.
func (m *Mapping) Varies(format *formatter.Chain) bool {
	return slices.ContainsFunc(m.Senders, func(s *Sender) bool { return s.formats[format] != nil })
}

// FormatText returns the format of a column as the mapping writes it, for messages. It names the sender, if that has its own.
func (s *Sender) FormatText(c *Column) string {
	if s.Format(c.Format) == c.Format {
		return c.FormatText
	}
	return c.FormatText + " of the sender " + s.Name
}

// meanings returns a text that two formats share if they read every document alike.
func (m *Mapping) meanings(format *formatter.Chain) string {
	all := []string{format.String()}
	for _, s := range m.Senders {
		if own := s.formats[format]; own != nil {
			all = append(all, fmt.Sprintf("%q %s", s.When, own))
		}
	}
	slices.Sort(all[1:])
	return strings.Join(all, "\n")
}

func (b *builder) addSenders(top entry) {
	m := b.mapping
	entries := top.field("senders").value.entries()
	if len(entries) > MaxSenders {
		b.fail(entries[MaxSenders].key, "a mapping has at most %d senders; list the values of several under one when:", MaxSenders)
		return
	}
	formats := slice.Filter(slices.Sorted(maps.Keys(b.chains)), b.usesFormatter)
	for _, origin := range entries {
		s := &Sender{Name: origin.key.Value, formats: map[*formatter.Chain]*formatter.Chain{}}
		b.addSenderConditions(s, origin)
		b.addSenderFormats(s, origin, formats)
		if other := slice.Find(m.Senders, func(o *Sender) bool { return !exclude(s.When, o.When) }); other != nil {
			b.fail(origin.key, "a document could be from both %s and %s; tell them apart by the values of a field that both name",
				other.Name, s.Name)
		}
		m.Senders = append(m.Senders, s)
	}
	for _, field := range m.SenderFields {
		if m.Varies(field.Column.Format) {
			b.fail(field.Position, "%s says who the sender is, so its format cannot depend on the sender; give it another one", field.Name)
		}
	}
}

func (b *builder) addSenderConditions(s *Sender, origin entry) {
	m := b.mapping
	for _, condition := range origin.field("when").value.entries() {
		field := b.findField(m.Root, condition.key.Value, condition.key)
		c := Condition{Field: field.Path}
		for _, text := range condition.value.list() {
			value, err := field.Column.Format.Parse(text.Value)
			if err != nil {
				b.fail(text, "the format of %s cannot read %q: %v", field.Name, text.Value, err)
			}
			c.Values = append(c.Values, strings.TrimSpace(value.Text))
		}
		if len(c.Values) == 0 {
			b.fail(condition.value, "%s needs a value, or a list of them", field.Path)
		}
		slices.Sort(c.Values)
		if s.When = append(s.When, c); !slices.Contains(m.SenderFields, field) {
			m.SenderFields = append(m.SenderFields, field)
		}
	}
	if len(s.When) == 0 {
		b.fail(origin.key, "say which documents are from %s, as in when: {EDI_DC40/SNDPRN: NORD}", s.Name)
	}
	slices.SortFunc(s.When, func(a, b Condition) int { return cmp.Compare(a.Field, b.Field) })
}

// addSenderFormats compiles some of the mapping's formats again, with the sender's formatters in place of their namesakes.
func (b *builder) addSenderFormats(s *Sender, origin entry, formats []string) {
	named := b.spec.FormattersOf(s.Name)
	for _, own := range origin.field("formatters").value.entries() {
		if name := own.key.Value; b.spec.Formatters[name] == "" {
			guess := phrase.Nearest(name, slices.Sorted(maps.Keys(b.spec.Formatters)))
			b.fail(own.key, "the mapping has no formatter %s; %s", name, didYouMean(guess, "define it under the formatters: at the top level, for all other senders"))
		}
		b.compileWith(named, own.value.Value, own.value, 0)
	}
	for _, format := range formats {
		usual := b.chains[format]
		chain, err := b.registry.Compile(format, named)
		if err != nil {
			b.fail(origin.key, "%s does not work with the formatters of %s: %v", format, s.Name, err)
			return
		}
		_, isUnknown := chain.MissingStep()
		switch _, wasUnknown := usual.MissingStep(); {
		case chain.String() == usual.String():
			continue
		case chain.DeriveOnly() && !usual.DeriveOnly():
			b.fail(origin.key, "for %s, %s has the step identifier, which cannot be written back; remove it", s.Name, format)
		case chain.Type() != usual.Type() && !isUnknown && !wasUnknown:
			b.fail(origin.key, "for %s, %s gives %s, and for others %s; a column has one type", s.Name, format, chain.Type(), usual.Type())
		}
		s.formats[usual] = chain
	}
}

// usesFormatter reports whether a format has the name of one of the mapping's formatters.
func (b *builder) usesFormatter(format string) bool {
	calls, _ := formatter.ParseCalls(format) // it has been compiled
	return slices.ContainsFunc(calls, func(c formatter.Call) bool { return b.spec.Formatters[c.Name] != "" })
}
