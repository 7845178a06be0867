package tune

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
)

const (
	utc           = "UTC"
	zoneStatement = "timestamps without an offset are read in the zone "
	otherZone     = "; for another, change zone= in the mapping's formats"
)

// A zone is the time zone in which a mapping reads timestamps that have no offset.
type zone struct {
	name        string
	isGiven     bool
	isInherited bool // the mapping has it already
	reason      string
	isUsed      bool // some field may have such timestamps
}

func givenZone(name string) zone { return zone{name: name, isGiven: true, reason: "as --zone says"} }

// isoStep returns a time or timestamp step that reads each spelling of ISO 8601.
func isoStep(name, zone string) step {
	return layoutStep(name, isoLayout).with(stringArg("zone", zone))
}

// statedOffset matches a layout that has its offset as a literal. The zone of such a step is that offset, and no other would be right.
var statedOffset = regexp.MustCompile(`Z|UTC|[-+]\d\d`)

// argumentOf returns the place and the text of an argument that may also be given at a position. The place is -1 if s lacks it.
func argumentOf(s step, name string, position int) (int, string) {
	for i, arg := range s.args {
		if arg.Name == name || arg.Name == "" && i == position {
			text, _ := strconv.Unquote(arg.Value)
			return i, text
		}
	}
	return -1, ""
}

// zoneOf returns the place and the name of a step's zone. It is not ok unless the step is a timestamp that may have any zone, or a time that has one.
func zoneOf(s step) (at int, name string, ok bool) {
	switch _, layout := argumentOf(s, "layout", 0); {
	case statedOffset.MatchString(layout):
	case s.name == "timestamp":
		at, name = argumentOf(s, "zone", 1)
		return at, name, true
	case s.name == "time":
		at, name = argumentOf(s, "zone", 2)
	}
	return at, name, name != ""
}

// is reports whether a name is a spelling of the zone, as "Z" and "+00:00" are of UTC.
func (z zone) is(name string) bool {
	return cmp.Or(spellOffset(name), name) == cmp.Or(spellOffset(z.name), z.name)
}

// replaceIn gives the zone to a step for which [zoneOf] is ok. A time cannot take a named zone, which has no offset without a day.
func (z zone) replaceIn(s step) step {
	switch at, name, ok := zoneOf(s); {
	case !ok, z.is(name), s.name == "time" && z.name != utc && spellOffset(z.name) == "":
		return s
	case at >= 0:
		return s.withAt(at, stringArg(s.args[at].Name, z.name))
	}
	return s.with(stringArg("zone", z.name))
}

// applyTo gives the zone to a step that has one. One that has none gets it if the zone is given, or if only some of the texts have an offset.
func (z zone) applyTo(s step, texts []string) step {
	i := slices.IndexFunc(texts, func(text string) bool { return offsetOf(text) != "" })
	isMixed := i >= 0 && slices.ContainsFunc(texts, func(text string) bool { return offsetOf(text) == "" && temporalStepsFor(text) != nil })
	at, layout := argumentOf(s, "layout", 0)
	switch endsInZ := strings.HasSuffix(layout, "Z"); {
	case s.name == "time" && layout == isoLayout && isMixed:
		s = s.withOnce(stringArg("zone", offsetOf(texts[i])))
	case s.name == "timestamp" && !s.has("zone") && !isMixed && !z.isGiven:
		return s
	case s.name != "timestamp":
	case strings.Contains(layout, "DDT") && (isMixed || z.isGiven || endsInZ && !z.is(utc)): // only "iso" reads all that may follow
		return isoStep("timestamp", z.name)
	case endsInZ && (isMixed || !z.is(utc)):
		s = s.withAt(at, stringArg("", strings.TrimSuffix(layout, "Z"))).with(offsetArg(":"))
	}
	return z.replaceIn(s)
}

// chooseZone returns the given zone, or else that of the mapping, which may be nil, or else the commonest offset at and below root, or else UTC.
// An offset ignores summer time, so the user is told.
func chooseZone(root *element, m *metadata.Mapping, given string) zone {
	if given != "" {
		return givenZone(given)
	}
	counts := map[string]int{}
	for i := 0; m != nil && i < len(m.Tables); i++ {
		for _, column := range m.Tables[i].Columns {
			counts[zoneOfColumn(column)]++
		}
	}
	if delete(counts, ""); len(counts) > 0 {
		return zone{name: commonest(counts), isInherited: true, reason: "as the mapping's other timestamps are" + otherZone}
	}
	for _, e := range root.all() {
		for _, ex := range e.texts.examples {
			counts[offsetOf(ex.text)] += ex.count
		}
	}
	if delete(counts, ""); len(counts) == 0 {
		return zone{name: utc, reason: "since no sample has an offset" + otherZone}
	}
	return zone{name: commonest(counts), reason: "the commonest offset in the samples" + otherZone}
}

func commonest(counts map[string]int) string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
}

// zoneOfColumn returns the zone in which a column reads a timestamp without an offset, or "".
func zoneOfColumn(column *metadata.Column) string {
	if column.Type != formatter.Timestamptz {
		return ""
	}
	format := column.Format
	if column.Element == nil {
		format = column.Parts[0].Format
	}
	calls, _ := formatter.ParseCalls(format.String())
	for _, c := range calls {
		if _, name, ok := zoneOf(newStep(c.Name, c.Arguments...)); ok {
			return name
		}
	}
	return ""
}

// forField returns the zone for the format of e. A timestamp that the mapping has keeps its own, or stays without one. A new one gets the mapping's.
func (z zone) forField(e *element) zone {
	if m := e.mapped; m != nil && m.Column != nil && (m.Column.Type == formatter.Timestamp || m.Column.Type == formatter.Timestamptz) {
		z.name = cmp.Or(zoneOfColumn(m.Column), z.name)
	} else {
		z.isGiven = z.isGiven || z.isInherited
	}
	return z
}

// offsetOf returns the zone that a timestamp or a time states, in one spelling, or "".
func offsetOf(text string) string { return spellOffset(writtenOffset(trim(text))) }

// spellOffset returns one spelling for an offset, and "" for any other text.
func spellOffset(offset string) string {
	if offset != "Z" && strings.IndexAny(offset, "+-") != 0 {
		return ""
	}
	digits := strings.ReplaceAll(offset[1:], ":", "") + "0000"
	if digits[:4] == "0000" {
		return utc
	}
	return offset[:1] + digits[:2] + ":" + digits[2:4]
}

// noteZoneUse notes whether the chosen zone gives meaning to the values of a field in this format.
// It does not if the mapping already reads the field in a zone.
func (d *drafter) noteZoneUse(format string, field field) {
	chain := d.formats.compile(format)
	if !hasZone(chain) || hasZone(d.formats.compile(field.current)) {
		return
	}
	isLocal := func(text string) bool { return offsetOf(text) == "" && reads(chain, text) }
	d.zone.isUsed = d.zone.isUsed || decidesType(field.declared) || field.current != "" || field.any(isLocal)
}

func hasZone(chain *formatter.Chain) bool {
	return chain.Type() == formatter.Timestamptz || chain.Type() == formatter.Timetz
}

func (z zone) String() string {
	return zoneStatement + z.name + ", " + z.reason
}
