package compare

import (
	"cmp"
	"context"
	"slices"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

// maxSamples bounds the documents from which formats are inferred. A field that none of them has is text.
const maxSamples = 400

// inferFormats infers mappings for the documents that have none, from both sides. Those that differ go first, evenly chosen.
func (c *comparison) inferFormats(ctx context.Context, groups []*group) error {
	var differing, equal []*document
	for _, g := range groups {
		lacksMapping := func(d *document) bool { return d.raw.Mapping == nil }
		switch all := slices.Concat(g.sides[0], g.sides[1]); {
		case g.fault != nil || len(g.sides[0]) == 0 || len(g.sides[1]) == 0 || !slices.ContainsFunc(all, lacksMapping):
		case slices.EqualFunc(g.sides[0], g.sides[1], haveEqualDigests):
			equal = append(equal, g.sides[0]...)
		default:
			differing = append(differing, all...)
		}
	}
	if len(differing) == 0 {
		return nil
	}
	samples := sampleEvenly(differing, maxSamples)
	samples = append(samples, sampleEvenly(equal, min(maxSamples/10, maxSamples-len(samples)))...)
	var w worker
	inference, err := tune.Infer(ctx, func(yield func(record.Input, error) bool) {
		for _, d := range samples {
			w.reset()
			body := tree.Document{IDocType: d.raw.Type, Root: w.treeOf(d)}
			if !yield(record.Input{Name: d.file, Body: body}, w.err) {
				return
			}
		}
	}, tune.Options{Registry: c.Registry})
	if err == nil {
		c.inferred = inference.Mappings
	}
	return err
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

// mappingFor returns the mapping whose formats say what the texts of a pair mean, or nil.
func (c *comparison) mappingFor(a, b *document) *metadata.Mapping {
	fits := func(m *metadata.Mapping) bool { return m.IDoc == a.raw.Type && m.Root.Local == a.root }
	return cmp.Or(a.raw.Mapping, b.raw.Mapping, slice.Find(c.inferred, fits))
}
