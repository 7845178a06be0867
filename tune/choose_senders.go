package tune

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/metadata"
)

// A namedFormat is the formatter of a field whose format depends on the sender.
type namedFormat struct {
	name, format string
	bySender     map[*sender]string
}

var notInName = regexp.MustCompile(`\W+|^\d`)

// formatFor returns what the entry of e says for a format, and for those that some senders have in its place.
func (d *drafter) formatFor(e *element, format string, bySender map[*sender]string) string {
	name := d.ownName(e)
	if name == "" && !slices.ContainsFunc(slices.Collect(maps.Values(bySender)), func(own string) bool { return own != format }) {
		return format
	}
	if name == "" {
		name = notInName.ReplaceAllString(strings.ToUpper(e.defaultName())+"_FORMAT", "_")
		name = numbered(name, func(name string) bool { return d.spec.Formatters[name] == "" })
	}
	e.named = &namedFormat{name: name, format: format, bySender: bySender}
	d.spec.Formatters[name] = format
	delete(d.formats.chains, name)
	return name
}

// ownName returns the formatter that is the format of e alone and depends on the sender, or "". It can be changed in place.
func (d *drafter) ownName(e *element) string {
	if !e.hasMappedColumn() || !d.mapping.Varies(e.mapped.Column.Format) || d.spec.Formatters[e.mapped.Column.FormatText] == "" {
		return ""
	}
	if typed, _ := d.viewNeeds(e); typed != nil && typed.Type != e.mapped.Column.Type {
		return "" // its senders would keep the old type
	}
	name, uses := e.mapped.Column.FormatText, 0
	isUsedIn := regexp.MustCompile(`\b` + name + `\b`).MatchString
	rewriteFormats(d.spec, func(format string) string {
		if isUsedIn(format) {
			uses++
		}
		return format
	})
	if uses > 1 || uses == 1 && e.entry.Format != name {
		return ""
	}
	return name
}

// addTo defines the formatter in a mapping, and adds the senders that it lacks. All entries must have their names.
func (n *namedFormat) addTo(spec *metadata.Spec) {
	spec.Formatters = put(spec.Formatters, n.name, n.format)
	for _, s := range sortedSenders(n.bySender) {
		name, when := s.String(), map[string][]string{}
		if s.mapped == nil {
			when[s.field.entryPath()] = s.values
			name = numbered(name, func(name string) bool {
				taken, isTaken := spec.Senders[name]
				return !isTaken || maps.EqualFunc(taken.When, when, slices.Equal)
			})
		}
		entry, exists := spec.Senders[name]
		if !exists {
			entry.When = when
		}
		entry.Formatters = put(entry.Formatters, n.name, n.bySender[s])
		spec.Senders = put(spec.Senders, name, entry)
	}
}

// String says what the name stands for.
func (n *namedFormat) String() string {
	parts := []string{fmt.Sprintf("%s is %s", n.name, n.format)}
	for _, s := range sortedSenders(n.bySender) {
		parts = append(parts, fmt.Sprintf("for the sender %s %s", quote(s.String()), n.bySender[s]))
	}
	return listSome(parts)
}
