package tune

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
)

const (
	utc       = "UTC"
	otherZone = "; for another, change zone= in the mapping's formats"
)

// A zone is the time zone in which a mapping reads timestamps that have no offset.
type zone struct {
	name    string
	isGiven bool
	reason  string
	isUsed  bool // some field may have such timestamps
}

func zonedStep(zone string) step {
	return layoutStep("timestamp", isoLayout).with(stringArg("zone", zone))
}

func zonedTimeStep(zone string) step {
	return layoutStep("time", isoLayout).with(stringArg("zone", zone))
}

// isFixed reports whether the zone is UTC or an offset, and not a name such as Europe/Berlin or CET.
func (z zone) isFixed() bool {
	return z.name == utc || z.name == "Z" || strings.HasPrefix(z.name, "+") || strings.HasPrefix(z.name, "-")
}

// applyTo gives a step the zone, if the user has named it or only some of the texts have an offset.
func (z zone) applyTo(s step, texts []string) step {
	i := slices.IndexFunc(texts, func(text string) bool { return offsetOf(text) != "" })
	isMixed := i >= 0 && slices.ContainsFunc(texts, func(text string) bool { return offsetOf(text) == "" && temporalStepsFor(text) != nil })
	isISO := slices.Contains(s.args, stringArg("", isoLayout))
	switch {
	case s.name == "timestamp" && (isMixed || z.isGiven) && strings.Contains(s.String(), "DDT"): // only "iso" reads all that may follow
		return zonedStep(z.name)
	case s.name == "timestamp" && (isMixed || z.isGiven):
		return s.withOnce(stringArg("zone", z.name))
	case s.name == "time" && isISO && isMixed && z.isFixed():
		return s.withOnce(stringArg("zone", z.name))
	case s.name == "time" && isISO && isMixed: // a named zone has no offset without a day
		return s.withOnce(stringArg("zone", offsetOf(texts[i])))
	}
	return s
}

// chooseZone returns the given zone, or else the commonest offset at and below root, or else UTC.
func chooseZone(root *element, given string) zone {
	if given != "" {
		return zone{name: given, isGiven: true, reason: "as --zone says"}
	}
	counts := map[string]int{}
	for _, e := range root.all() {
		for _, ex := range e.texts.examples {
			if offset := offsetOf(ex.text); offset != "" {
				counts[offset] += ex.count
			}
		}
	}
	if len(counts) == 0 {
		return zone{name: utc, reason: "since no sample has an offset" + otherZone}
	}
	commonest := slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
	return zone{name: commonest, reason: "the commonest offset in the samples" + otherZone}
}

// offsetOf returns the zone that a timestamp or a time states, in one spelling, or "".
func offsetOf(text string) string {
	var offset string
	for _, pattern := range []*regexp.Regexp{isoTimestamp, isoTime, compactTimestamp} {
		if match := pattern.FindStringSubmatch(trim(text)); match != nil {
			offset = match[len(match)-1]
		}
	}
	if offset == "" {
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
	return fmt.Sprintf("timestamps without an offset are read in the zone %s, %s", z.name, z.reason)
}
