package workbench

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/textview"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/tune"
)

// bench is one step of tuning. All its state comes with the form, and goes back in the answer.
type bench struct {
	Drafts   []*draft
	Stored   *storedSamples // nil if the samples are files
	Done     string         // what the action did
	Refusal  *notice        // or why it did not
	Question string         // that must be answered before a dropped mapping is taken
	Warnings []*notice
	Plan     *applyPlan
	trial
	upload

	*request
	catalog *pg.Catalog
	options metadata.Options
	// The button that was pressed: an action, then maybe the name of a mapping and a path, with a space between.
	action, target string
}

// runBench carries out the form's action, and then tries the mappings on the samples.
func (r *request) runBench() *bench {
	b := &bench{request: r, options: metadata.Options{Registry: r.config.Registry}, upload: upload{form: url.Values{}}}
	b.readUpload()
	b.action, b.target, _ = strings.Cut(b.form.Get("action"), " ")
	b.catalog = b.readCatalog()
	if len(b.Documents) == 0 {
		b.readStored()
	}
	for _, step := range []func(){b.readDrafts, b.act, b.try, b.arrangeDrafts} {
		if b.OK(nil) {
			step()
		}
	}
	return b
}

// act does what the button asks.
func (b *bench) act() {
	if b.action == "choose" || b.action == "discard" {
		b.choose()
	}
	b.separateNames()
	name, field, _ := strings.Cut(b.target, " ")
	switch d, mistaken := b.draftNamed(name), b.mistakenDraft(); {
	case slices.Contains([]string{"run", "show", "pick", "choose", "discard", "rebase", "reopen"}, b.action):
	case b.ReadOnly && (b.action == "plan" || b.action == "apply"):
		b.Check(web.ErrReadOnly)
	case mistaken != nil:
		b.refuse(fmt.Errorf("the mapping %s has a mistake; fix or discard it first", mistaken.Name))
	case b.action == "accept-all":
		b.refuse(b.accept(func(string, *tune.Change) bool { return true }))
	case d == nil:
		b.Refusal = &notice{Text: fmt.Sprintf("There is no mapping %s here any more; choose again.", name)}
	case b.action == "accept":
		b.refuse(b.accept(func(mapping string, c *tune.Change) bool { return mapping == d.Name && d.goesWith(c, field) }))
	case b.action == "format":
		b.refuse(b.setFormat(d, field))
	case b.action == "plan" || b.action == "apply":
		b.refuse(b.planOrApply(d))
	default:
		b.Check(web.BadRequest("there is no action %q", b.action))
	}
}

// refuse shows an action's error in place, so that the page keeps its drafts.
func (b *bench) refuse(err error) {
	if err != nil {
		b.Refusal = noticeOf(err).after("Not done: ")
	}
}

func (b *bench) tune() (*tune.Tuning, error) {
	return tune.Tune(b.Ctx, b.mappings(), slices.Concat(b.Definitions, b.Documents).inputs(), tune.Options{Registry: b.options.Registry})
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
func (b *bench) accept(wanted func(mapping string, c *tune.Change) bool) error {
	tuning, err := b.tune()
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
	format := cmp.Or(strings.TrimSpace(b.form.Get("format")), "text")
	text, err := metadata.SetFormat(d.mapping.File, []byte(d.Text), b.options, strings.TrimPrefix(field, finding.RootPath), format)
	if err == nil {
		d.rewrite(text, b.options)
		b.Done = fmt.Sprintf("%s now has the format %s", field, format)
	}
	return err
}

type tunePage struct {
	Types       []*metadata.Mapping
	Type, Field string // whose stored documents to start with, and the finding to choose
	Rejects     string // or which rejects, as the query of their group
	Limit       int64
	TooLarge    error
	Steps       []string
}

func (r *request) tunePage() tunePage {
	catalog := r.readCatalog()
	p := tunePage{
		Types: catalog.Mappings, Field: r.Text("field"), Rejects: r.Text("rejects"), Limit: r.sampleLimit(), TooLarge: r.tooManySamples(),
		Steps: r.config.Registry.Steps(),
	}
	if name := r.Text("type"); name != "" {
		if m, err := catalog.Type(name); r.OK(err) {
			p.Type = m.Name
		}
	}
	return p
}
