package workbench

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/textview"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/store"
	"example.com/idocdb/tune"
)

// bench is one step of tuning. All its state comes with the form, and goes back in the answer.
type bench struct {
	Drafts   []*draft
	Stored   *storedSamples // nil if the samples are files
	Done     string         // what the action did
	Refusal  *notice        // or why it did not
	Question string         // that must be answered before a dropped mapping is taken
	ReadOnly bool
	Warnings []*notice
	Plan     *applyPlan
	trial
	*upload

	store   *store.Store
	catalog *pg.Catalog
	options metadata.Options
	// The button that was pressed: an action, then maybe the name of a mapping and a path, with a space between.
	action, target string
}

// runBench carries out the form's action, and then tries the mappings on the samples.
func (s *site) runBench(r *http.Request) (*bench, error) {
	ctx := r.Context()
	form, err := s.readUpload(r)
	if err != nil {
		return nil, err
	}
	b := &bench{store: s.store, options: metadata.Options{Registry: s.config.Registry}, upload: form, ReadOnly: web.IsReader(r)}
	b.action, b.target, _ = strings.Cut(b.form.Get("action"), " ")
	if b.catalog, err = pg.Of(s.store).Catalog(ctx); err != nil {
		return nil, err
	}
	if len(b.Documents) == 0 {
		if b.Documents, b.Stored, err = s.readStored(ctx, b.form); err != nil {
			return nil, err
		}
	}
	if err := slices.Concat(b.Documents, b.Definitions).reserve(ctx); err != nil {
		return nil, err
	}
	if err := b.readDrafts(); err != nil {
		return nil, err
	}
	if err := b.act(ctx); err != nil {
		return nil, err
	}
	if err := b.try(ctx); err != nil {
		return nil, err
	}
	b.arrangeDrafts()
	return b, nil
}

// act does what the button asks.
func (b *bench) act(ctx context.Context) error {
	if b.ReadOnly && (b.action == "plan" || b.action == "apply") {
		return web.ErrReadOnly
	}
	if b.action == "choose" || b.action == "discard" {
		if err := b.choose(ctx); err != nil {
			return err
		}
	}
	b.separateNames()
	switch b.action {
	case "run", "show", "pick", "choose", "discard":
		return nil
	}
	if d := b.mistakenDraft(); d != nil {
		b.refuse(fmt.Errorf("the mapping %s has a mistake; fix or discard it first", d.Name))
		return nil
	}
	if b.action == "accept-all" {
		b.refuse(b.accept(ctx, func(string, *tune.Change) bool { return true }))
		return nil
	}
	name, field, _ := strings.Cut(b.target, " ")
	d := b.draftNamed(name)
	switch {
	case d == nil:
		b.Refusal = &notice{Text: fmt.Sprintf("There is no mapping %s here any more; choose again.", name)}
	case b.action == "accept":
		b.refuse(b.accept(ctx, func(mapping string, c *tune.Change) bool { return mapping == d.Name && d.goesWith(c, field) }))
	case b.action == "format":
		b.refuse(b.setFormat(d, field))
	case b.action == "plan":
		b.refuse(b.plan(ctx, d))
	case b.action == "apply":
		b.refuse(b.apply(ctx, d))
	default:
		return web.BadRequest("there is no action %q", b.action)
	}
	return nil
}

// refuse shows an action's error in place, so that the page keeps its drafts.
func (b *bench) refuse(err error) {
	if err != nil {
		b.Refusal = noticeOf(err).after("Not done: ")
	}
}

func (b *bench) tune(ctx context.Context) (*tune.Tuning, error) {
	return tune.Tune(ctx, b.mappings(), slices.Concat(b.Definitions, b.Documents).inputs, tune.Options{Registry: b.options.Registry})
}

// goesWith reports whether a change must be made when the user accepts the one at a path.
// The new fields of a flat record are added together, since each moves the next.
func (d *draft) goesWith(c *tune.Change, accepted string) bool {
	segment := path.Dir(accepted)
	return c.Path == accepted || d.hasWidths(segment) && d.mapping.Find(accepted) == nil && c.AddsField() && path.Dir(c.Path) == segment
}

// hasWidths reports whether a segment has fields with a place in a flat record.
func (d *draft) hasWidths(segment string) bool {
	e := d.mapping.Find(segment)
	return e != nil && slices.ContainsFunc(e.Children, func(field *metadata.Element) bool { return field.Width > 0 })
}

// accept makes the proposed changes that are wanted.
func (b *bench) accept(ctx context.Context, wanted func(mapping string, c *tune.Change) bool) error {
	tuning, err := b.tune(ctx)
	if err != nil {
		return err
	}
	var made []*tune.Change
	for i, tuned := range tuning.Mappings {
		changes := slices.DeleteFunc(tuned.Changes, func(c *tune.Change) bool { return !wanted(tuned.Mapping.Name, c) })
		if len(changes) == 0 {
			continue
		}
		d := b.Drafts[i]
		text, err := tune.Apply(d.mapping.File, []byte(d.Text), b.options, changes...)
		if err != nil {
			return err
		}
		d.rewrite(text, b.options)
		made = append(made, changes...)
	}
	b.Done = "Made " + textview.Count(len(made), "change") + "."
	if len(made) == 1 {
		b.Done = "The mapping now has " + made[0].Entry
	}
	return nil
}

func (b *bench) setFormat(d *draft, field string) error {
	format := b.form.Get("format")
	text, err := metadata.SetFormat(d.mapping.File, []byte(d.Text), b.options, strings.TrimPrefix(field, finding.RootPath), format)
	if err == nil {
		d.rewrite(text, b.options)
		b.Done = fmt.Sprintf("%s now has the format %s", field, d.mapping.Find(field).Column.FormatText)
	}
	return err
}
