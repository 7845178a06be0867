package codec

import (
	"slices"
	"strings"
)

// flatDetector learns a style from all the records of a message.
type flatDetector struct {
	control                     lengthCounter
	segments                    []*segmentStats
	byName                      map[string]*segmentStats
	noIDs, noNumbers, noParents counter[bool]
}

type segmentStats struct {
	name    string
	count   int
	lengths lengthCounter
	level   counter[string]

	lastLength, lastSize int // of a padded record, in characters and in bytes
	inCharacters         bool
}

// lengthCounter counts the lengths of padded records separately from those of records that may just be full.
type lengthCounter struct{ padded, unpadded counter[int] }

func (c *lengthCounter) add(r *flatRecord, m measure) {
	switch length := r.length(m); {
	case r.pad == 0:
		c.unpadded.add(length)
	case r.end == "" && c.unpadded.counts[1] == 0 && length < c.unpadded.mostFrequent(0):
		// The file is truncated here, and this record must not count against the full ones.
	default:
		c.padded.add(length)
	}
}

func (c *lengthCounter) mostFrequent(filePadded bool) int {
	if !filePadded {
		return c.padded.mostFrequent(0)
	}
	return c.padded.mostFrequent(c.unpadded.mostFrequent(0))
}

func (d *flatDetector) observe(r *flatRecord, control string, m measure) {
	const maxNames, sampleSize = 1000, 100
	if isControl(r.text) {
		d.control.add(r, m)
		return
	}
	segment := d.byName[r.name()]
	if segment == nil {
		if r.isBlank() || len(d.segments) == maxNames {
			return
		}
		segment = &segmentStats{name: strings.Clone(r.name())}
		d.byName[segment.name] = segment
		d.segments = append(d.segments, segment)
	}
	if r.pad > 0 && !segment.inCharacters {
		if size := len(r.text) + r.pad; size != segment.lastSize {
			segment.inCharacters = r.length(characters) == segment.lastLength
			segment.lastLength, segment.lastSize = r.length(characters), size
		}
	}
	segment.count++
	if segment.count > sampleSize {
		return
	}
	segment.lengths.add(r, m)
	segment.level.add(columns(r.text, atLevel, atData))
	d.noIDs.add(trimPadding(columns(r.text, atIDs, atNumber)) == "" && trimPadding(idsOf(control)) != "")
	d.noNumbers.add(trimPadding(columns(r.text, atNumber, atParent)) == "")
	d.noParents.add(trimPadding(columns(r.text, atParent, atLevel)) == "")
}

func idsOf(control string) string { return columns(control, controlIDs, controlIDs+atNumber-atIDs) }

func (d *flatDetector) finish(style *Style) {
	// Where all data records are full, only the control record shows that the file is padded.
	full := d.control.mostFrequent(false) > 0 && !slices.ContainsFunc(d.segments, func(segment *segmentStats) bool {
		return segment.lengths.unpadded.counts[1] > 0 || segment.lengths.padded.counts[0] > 0
	})
	var padding counter[string]
	for _, segment := range d.segments {
		if length := segment.lengths.mostFrequent(full); length == dataLength {
			padding.add(paddedToRecord)
		} else if length > 0 {
			padding.add(paddedToFields)
		}
	}
	if style.Newline == "" {
		style.Padding = paddedToRecord
	} else {
		style.Padding = padding.mostFrequent("")
		style.ControlLength = d.control.mostFrequent(style.Padding != "")
	}
	slices.SortStableFunc(d.segments, func(a, b *segmentStats) int { return b.count - a.count })
	for _, segment := range d.segments {
		usual := segmentStyle{segment.name, segment.lengths.mostFrequent(style.Padding != ""), segment.level.mostFrequent(""), segment.inCharacters}
		if style.Newline == "" {
			usual.Length = dataLength
		}
		style.Segments = append(style.Segments, usual)
	}
	style.NoIDs = d.noIDs.mostFrequent(false)
	style.NoNumbers = d.noNumbers.mostFrequent(false)
	style.NoParents = d.noParents.mostFrequent(false)
}
