package compare

import (
	"cmp"
	"context"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/idocdb/finding"
	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

// maxSamples bounds the documents from which formats are inferred. A field that none of them has is text.
const maxSamples = 400

// inferFormats infers mappings from each side, and from both. The documents that differ go first, evenly chosen.
func (c *comparison) inferFormats(ctx context.Context, groups []*group) (err error) {
	var differing, equal []*document
	for _, g := range groups {
		switch {
		case g.fault != nil || g.isBroken || len(g.sides[0]) == 0 || len(g.sides[1]) == 0:
		case slices.EqualFunc(g.sides[0], g.sides[1], haveEqualDigests):
			equal = append(equal, g.sides[0]...)
		default:
			differing = append(append(differing, g.sides[0]...), g.sides[1]...)
		}
	}
	differing = sampleEvenly(differing, maxSamples)
	equal = sampleEvenly(equal, min(maxSamples/10, maxSamples-len(differing)))
	for side := 0; side < len(c.inferred) && len(differing) > 0 && err == nil; side++ {
		samples := slice.Filter(differing, func(d *document) bool { return side == bothSides || d.side == side })
		c.inferred[side], err = c.infer(ctx, append(samples, equal...))
	}
	return err
}

func (c *comparison) infer(ctx context.Context, samples []*document) ([]*metadata.Mapping, error) {
	var w worker
	inference, err := tune.Infer(ctx, func(yield func(record.Input, error) bool) {
		for _, d := range samples {
			w.reset()
			if !yield(record.Input{Name: d.file, Body: tree.Document{IDocType: d.raw.Type, Root: w.treeOf(d)}}, w.err) {
				return
			}
		}
	}, tune.Options{Registry: c.Registry, OneDayOrder: true})
	return cmp.Or(inference, &tune.Inference{}).Mappings, err
}

func haveEqualDigests(a, b *document) bool { return a.digest == b.digest }

// sampleEvenly chooses about so many documents. It takes them in twos, so that partners mostly stay together.
func sampleEvenly(all []*document, count int) (some []*document) {
	if len(all) <= count {
		return all
	}
	for i := range count / 2 {
		at := i * len(all) / (count / 2) &^ 1
		some = append(some, all[at:min(at+2, len(all))]...)
	}
	return some
}

// The sources of a document's formats. A text is read by the first that can. The other side only shows whether a type is certain.
const (
	given = iota
	inferredFromBoth
	inferredFromOwn
	inferredFromOther
	sources
)

// mappingsFor returns the mapping of each source for one document of a pair. Some may be nil.
func (c *comparison) mappingsFor(d, partner *document) []*metadata.Mapping {
	from := func(side int) *metadata.Mapping {
		return slice.Find(c.inferred[side], func(m *metadata.Mapping) bool { return m.IDoc == d.raw.Type && m.Root.Local == d.root })
	}
	return []*metadata.Mapping{cmp.Or(d.raw.Mapping, partner.raw.Mapping), from(bothSides), from(d.side), from(partner.side)}
}

// chooseFormats keeps those that give one type of value, so that the values of both sides can be compared.
func (p *place) chooseFormats() {
	var types [sources]formatter.Type
	for source, e := range p.elements {
		if e != nil && e.Column != nil && (source == given || e.Column.Type != formatter.Text) {
			types[source] = formatter.Type(strings.Replace(string(e.Column.Type), string(formatter.Bigint), string(formatter.Numeric), 1))
		}
	}
	wanted := cmp.Or(types[given], types[inferredFromBoth], types[inferredFromOther])
	if (wanted == formatter.Date || wanted == formatter.Timestamp) && types[inferredFromOwn] == wanted { // the other side may have the other order
		types[inferredFromBoth] = ""
	}
	for source, e := range p.elements[:inferredFromOther] {
		if types[source] == wanted && wanted != "" {
			if format := p.senders[source].Format(e.Column.Format); !format.Verbatim() || format.Cuts() {
				p.formats = append(p.formats, fieldFormat{format, source != given})
			}
		}
	}
}

type fieldFormat struct {
	*formatter.Chain
	isInferred bool
}

// read keeps a text that the format cannot read, or from which it cuts more than blanks and punctuation.
func (f fieldFormat) read(text string) string {
	value, err := f.Parse(text)
	switch {
	case err != nil, f.Cuts() && phrase.LettersAndDigits(text) != phrase.LettersAndDigits(f.Cut(text).Text):
		return diff.Unreadable + text
	case f.isInferred && !value.Valid && strings.ContainsFunc(text, unicode.IsLetter):
		return diff.Unreadable + text // two words for NULL may well differ
	case f.isInferred && strings.HasSuffix(string(f.Type()), "tz") && value.Valid && !endsInOffset.MatchString(text):
		return diff.Unreadable + value.Text // its zone is only a guess
	}
	return formatter.Shortest(f.Type(), value).Text
}

var endsInOffset = regexp.MustCompile(`(Z|[+-]\d\d(:?\d\d)?)\s*$`)

var plainNumber = regexp.MustCompile(`^[+-]?\d*\.?\d+$`)

// numberOf returns nil for any text but digits with a sign and a point.
func numberOf(text string) (number *big.Rat) {
	if text = strings.TrimSpace(strings.TrimPrefix(text, diff.Unreadable)); plainNumber.MatchString(text) {
		number, _ = new(big.Rat).SetString(text)
	}
	return number
}

// isTolerated reports whether a difference is between two numbers that a rule lets differ by that much. The places are those of the roots.
func isTolerated(d diff.Located, inA, inB *place) bool {
	if d.Kind != finding.Changed && d.Kind != finding.Format || inA.at(d.Trail).tolerance == nil {
		return false
	}
	inA, inB = inA.at(d.Trail), inB.at(d.InB)
	a, b := numberOf(inA.Value(d.Node().Text)), numberOf(inB.Value(d.InB[len(d.InB)-1].Text))
	return a != nil && b != nil && a.Abs(a.Sub(a, b)).Cmp(inA.tolerance) <= 0
}
