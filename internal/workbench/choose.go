package workbench

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

// choose finds a mapping for each type among the samples, except where the user has edited one.
func (b *bench) choose() {
	b.Drafts = slices.DeleteFunc(b.Drafts, func(d *draft) bool { return !d.Edited() })
	b.adoptPacked()
	var stored []*metadata.Mapping // that are preferred to inferred ones
	if b.form.Get("source") != "inferred" {
		stored = b.catalog.Mappings
		matching, _ := b.matchedBy(stored)
		b.adopt(matching...)
	}
	// From a sample that already matches, inference could make a second mapping that takes its envelope for the document.
	_, unmatched := b.matchedBy(b.mappings())
	inference, err := b.infer(slices.Concat(b.Definitions, unmatched), nil)
	if !b.OK(err) {
		return
	}
	for _, m := range inference.Mappings {
		if i := slices.IndexFunc(stored, func(s *metadata.Mapping) bool { return overlap(s, m) }); i >= 0 {
			m = stored[i] // only a definition has named its type
		}
		b.adopt(m)
	}
	b.warn(inference.Warnings)
	// The run reports a document's problem, but does not see definitions.
	b.warn(slice.Filter(inference.Problems, func(problem *record.Problem) bool {
		return slices.ContainsFunc(b.Definitions, func(input record.Input) bool { return input.Name == problem.File })
	}))
	slices.SortStableFunc(b.Drafts, func(a, b *draft) int { return cmp.Compare(a.Name, b.Name) })
}

// infer gives no mapping the name of a stored type for other documents, which applying it would replace.
func (b *bench) infer(from samples, known []*metadata.Mapping) (*tune.Inference, error) {
	inference, err := tune.Infer(b.Ctx, from.inputs, tune.Options{Registry: b.options.Registry, Known: known})
	namesakes := slice.Filter(b.catalog.Mappings, func(other *metadata.Mapping) bool {
		return err == nil && slices.ContainsFunc(inference.Mappings, func(m *metadata.Mapping) bool { return m.Name == other.Name && !overlap(other, m) })
	})
	if len(namesakes) > 0 {
		return b.infer(from, append(known, namesakes[0]))
	}
	return inference, err
}

// adoptPacked makes drafts of the mappings in archives, and says which it cannot use.
func (b *bench) adoptPacked() {
	for _, packed := range b.packed {
		if packed.parse(b.options); packed.Mistake != nil {
			b.Warnings = append(b.Warnings, noticeOf(packed.Mistake).after(
				fmt.Sprintf("The mapping %s is not used. To fix it here, drop it on its own. Line ", packed.sentAs)))
			continue
		}
		b.adopt(packed.mapping)
		if !slices.ContainsFunc(b.Drafts, func(d *draft) bool { return d.Text == packed.Text }) {
			b.Warnings = append(b.Warnings, &notice{Text: fmt.Sprintf("The mapping %s is not used, since another here takes its place.", packed.sentAs)})
		}
	}
}

func (b *bench) warn(warnings []*record.Problem) {
	for _, warning := range warnings {
		b.Warnings = append(b.Warnings, noticeOf(warning))
	}
}

// adopt makes a draft of each mapping whose documents no draft has. A draft that cannot be read is known only by its name.
func (b *bench) adopt(candidates ...*metadata.Mapping) {
	for _, m := range candidates {
		if !slices.ContainsFunc(b.Drafts, func(d *draft) bool { return d.standsFor(m) }) {
			b.Drafts = append(b.Drafts, &draft{Name: m.Name, Text: m.Source, Pristine: fingerprint(m.Source), Bases: url.Values{}, mapping: m})
		}
	}
}

func (d *draft) standsFor(m *metadata.Mapping) bool {
	if d.mapping == nil {
		return d.Name == m.Name
	}
	return d.Text == m.Source || overlap(d.mapping, m)
}
