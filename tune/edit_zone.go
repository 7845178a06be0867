package tune

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
)

// SetsZone reports whether the change gives a mapping's timestamps the zone of [Options].
func (c *Change) SetsZone() bool { return c.zone != "" }

// rezone gives a mapping the zone that the options name, if that changes it.
func (t *Tuned) rezone(options Options) error {
	m, z := t.Mapping, givenZone(options.Zone)
	if missing, _ := m.MissingStep(); z.name == "" || missing != "" || !z.setIn(m.Spec()) {
		return nil
	}
	c := topChange("its timestamps have no zone, or another than --zone names", fmt.Sprintf("zone=%q", z.name),
		func(s *metadata.Spec) { z.setIn(s) })
	c.zone = z.name
	if err := t.add(options.Registry, c); err != nil {
		return fmt.Errorf("%s cannot take the zone %s: %w", m.Name, z.name, err)
	}
	return nil
}

// zoneComment matches what inference says about the zone at the top of a file.
var zoneComment = regexp.MustCompile(`(?m)^# Here ` + zoneStatement + `[^\r\n]*`)

func (z zone) comment() string { return "# Here " + z.String() + "." }

// setIn gives the zone to all formats of a mapping, and reports whether that changes any.
func (z zone) setIn(s *metadata.Spec) (changed bool) {
	rewriteFormats(s, func(format string) string {
		calls, _ := formatter.ParseCalls(format) // it has been compiled
		before := formatter.Join(calls)
		for i, c := range calls {
			calls[i].Arguments = z.replaceIn(newStep(c.Name, c.Arguments...)).args
		}
		if after := formatter.Join(calls); after != before {
			format, changed = after, true
		}
		return format
	})
	return changed
}

// rewriteFormats replaces each format of a mapping's formatters, senders, entries and derived columns.
func rewriteFormats(s *metadata.Spec, rewrite func(format string) string) {
	for _, sender := range append(slices.Collect(maps.Values(s.Senders)), metadata.SenderSpec{Formatters: s.Formatters}) {
		for name, format := range sender.Formatters {
			sender.Formatters[name] = rewrite(format)
		}
	}
	for entries := []*metadata.ElementSpec{&s.Root}; len(entries) > 0; entries = append(entries[1:], entries[0].Children...) {
		entries[0].Format = rewrite(entries[0].Format)
		for _, derived := range entries[0].Derive {
			for i, part := range derived.Parts {
				path, format, _ := strings.Cut(part, "|")
				if rewritten := rewrite(format); rewritten != format {
					derived.Parts[i] = path + "| " + rewritten
				}
			}
		}
	}
}
