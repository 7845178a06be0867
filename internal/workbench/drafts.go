package workbench

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

// A draft is a mapping in the page's editor.
type draft struct {
	Name string // as of the last time that it could be read
	Text string
	// Pristine is the fingerprint of the text that the workbench chose. Until
	// the user edits that text, the workbench may replace it when the samples change.
	Pristine string
	// Bases has, for each name that it has had, the fingerprint of the stored mapping of that time. If IsBehind, another one is stored by now.
	Bases    url.Values
	IsBehind bool
	// Unsaved says that it has edits which were neither applied nor downloaded.
	Unsaved bool
	Mistake error
	Line    int    // of the mistake or the chosen finding, if known
	Status  string // how it relates to the database
	Open    bool

	mapping *metadata.Mapping // nil if there is a mistake
	// sentAs is the name that the page has for it, or that of its file. An edit may have given it another.
	sentAs string
}

func fingerprint(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

func droppedDraft(file string, source []byte) *draft {
	text, err := metadata.Text(source)
	name := strings.Join(strings.Fields(strings.TrimSuffix(file, path.Ext(file))), "_")
	return &draft{Name: name, sentAs: name, Text: text, Mistake: err, Bases: url.Values{}}
}

// Edited reports whether the draft has changes that the user made.
func (d *draft) Edited() bool { return d.Pristine != fingerprint(d.Text) }

func (d *draft) parse(options metadata.Options) {
	if d.Mistake != nil {
		return
	}
	if d.mapping, d.Mistake = metadata.Parse("", []byte(d.Text), options); d.Mistake == nil {
		d.Name, d.mapping.File = d.mapping.Name, d.mapping.Name+".yaml"
	} else if mistake, ok := errors.AsType[*metadata.Error](d.Mistake); ok {
		d.Line = mistake.Line
	}
}

// readDrafts takes the drafts from the form.
func (b *bench) readDrafts() {
	names, texts, pristine, bases := b.form["name"], b.form["mapping"], b.form["pristine"], b.form["base"]
	if len(names) != len(texts) || len(pristine) != len(texts) || len(bases) != len(texts) {
		b.Check(web.BadRequest("each mapping needs its name and fingerprints; load the page again"))
		return
	}
	for i, text := range texts {
		if b.action == "discard" && b.target == names[i] {
			continue
		}
		d := &draft{Name: names[i], sentAs: names[i], Text: text, Pristine: pristine[i], Unsaved: slices.Contains(b.form["unsaved"], names[i])}
		d.Bases, _ = url.ParseQuery(bases[i])
		stored := b.catalog.Named(d.Name)
		if b.target == d.Name && b.action == "rebase" {
			d.Bases.Del(d.Name)
		} else if b.target == d.Name && b.action == "reopen" && stored != nil {
			d.Text, d.Pristine, d.Unsaved = stored.Source, fingerprint(stored.Source), false
		}
		if stored != nil && stored.Source == d.Text {
			d.mapping = stored // a step that this program lacks is no mistake, which would stop the other drafts
		} else {
			d.parse(b.options)
		}
		b.Drafts = append(b.Drafts, d)
	}
	for _, dropped := range b.dropped {
		dropped.parse(b.options)
		b.takeDropped(dropped)
	}
	b.removeSuperseded()
}

// takeDropped puts a file in the place of the page's draft with its name, or of the one that it corrects. It asks before it discards edits.
func (b *bench) takeDropped(dropped *draft) {
	isReplaced := func(d *draft) bool {
		isCorrected := d.sentAs == dropped.sentAs && (d.Mistake != nil || d.Name != d.sentAs) // a mistake left it its file's name
		return (d.sentAs == dropped.Name || isCorrected) && !slices.Contains(b.dropped, d)
	}
	i := slices.IndexFunc(b.Drafts, func(d *draft) bool { return isReplaced(d) && d.Unsaved && d.Text != dropped.Text })
	if i >= 0 && b.form.Get("replace") == "" {
		b.Question += fmt.Sprintf("Replace the mapping %s with the dropped file? Your edits to it are not saved.\n", b.Drafts[i].Name)
		return
	}
	if former := slice.Find(b.Drafts, func(d *draft) bool { return d.Name == dropped.Name }); former != nil {
		dropped.Bases = former.Bases // the file may be a download of it
	}
	b.Drafts = append(slices.DeleteFunc(b.Drafts, isReplaced), dropped)
}

// overlap reports whether two mappings match the same documents, whatever their names.
func overlap(a, b *metadata.Mapping) bool {
	unnamed := *b
	unnamed.Name = ""
	return metadata.CheckSet([]*metadata.Mapping{a, &unnamed}) != nil
}

// removeSuperseded removes each draft that the workbench chose for documents that an edited one now matches, and says so.
func (b *bench) removeSuperseded() {
	b.Drafts = slices.DeleteFunc(slices.Clone(b.Drafts), func(chosen *draft) bool {
		if chosen.Edited() || chosen.mapping == nil {
			return false
		}
		i := slices.IndexFunc(b.Drafts, func(d *draft) bool { return d.Edited() && d.mapping != nil && overlap(d.mapping, chosen.mapping) })
		if i >= 0 {
			b.Warnings = append(b.Warnings, &notice{Text: fmt.Sprintf(
				"Your mapping %s takes the place of the unedited %s, since both match the same documents.", b.Drafts[i].Name, chosen.Name)})
		}
		return i >= 0
	})
}

// separateNames makes it a mistake to take the name of another draft. The page identifies
// drafts by name, so the one with the mistake gets another name until it is fixed.
func (b *bench) separateNames() {
	isShared := func(d *draft) bool {
		return slices.ContainsFunc(b.Drafts, func(other *draft) bool { return other != d && other.Name == d.Name })
	}
	rightToName := func(d *draft) int { // the draft with the highest number keeps the name
		switch {
		case d.Mistake != nil:
			return 0
		case !d.Edited():
			return 3
		case d.sentAs == d.Name:
			return 2
		}
		return 1
	}
	for _, d := range slices.SortedStableFunc(slices.Values(b.Drafts), func(a, b *draft) int { return rightToName(a) - rightToName(b) }) {
		if !isShared(d) {
			continue
		}
		if d.Mistake == nil {
			d.mapping, d.Mistake = nil, fmt.Errorf("another mapping here has the name %s too; rename or discard one of them", d.Name)
		}
		former := cmp.Or(d.sentAs, d.Name)
		d.Name = former
		for n := 2; isShared(d); n++ {
			d.Name = fmt.Sprint(former, "_", n)
		}
	}
}

// mappings returns those of the drafts that can be read.
func (b *bench) mappings() []*metadata.Mapping {
	readable := slice.Filter(b.Drafts, func(d *draft) bool { return d.mapping != nil })
	return slice.Map(readable, func(d *draft) *metadata.Mapping { return d.mapping })
}

// draftNamed also finds a draft by the name that the page's buttons still have for it.
func (b *bench) draftNamed(name string) *draft {
	renamed := slice.Find(b.Drafts, func(d *draft) bool { return d.sentAs == name && name != "" })
	return cmp.Or(slice.Find(b.Drafts, func(d *draft) bool { return d.Name == name }), renamed)
}

// rewrite gives a draft the text that an action has made of it.
func (d *draft) rewrite(text []byte, options metadata.Options) {
	d.Text, d.Unsaved = string(text), true
	d.parse(options)
}

// compareWithBase gives a draft the stored mapping as its base, if it is new or has the same text.
func (b *bench) compareWithBase(d *draft) {
	stored := b.catalog.Named(d.Name)
	if !d.Bases.Has(d.Name) || stored != nil && stored.Source == d.Text {
		d.Bases.Set(d.Name, storedFingerprint(stored))
	}
	d.IsBehind = d.Bases.Get(d.Name) != storedFingerprint(stored)
}

// arrangeDrafts sets each draft's status, and opens the one that needs attention, at the top.
func (b *bench) arrangeDrafts() {
	for _, d := range b.Drafts {
		b.compareWithBase(d)
		d.Status = b.statusOf(d)
	}
	if len(b.Drafts) == 0 {
		return
	}
	open := cmp.Or(b.currentDraft(), b.Drafts[0])
	open.Open = true
	b.Drafts = slices.Insert(slices.DeleteFunc(b.Drafts, func(d *draft) bool { return d == open }), 0, open)
	if field := b.shownField(); field.Mapping == open.Name && open.mapping != nil {
		if e := open.mapping.Find(field.Path); e != nil {
			open.Line = e.Position.Line
		}
	}
}

// mistakenDraft returns the first draft that cannot be read, or nil.
func (b *bench) mistakenDraft() *draft {
	return slice.Find(b.Drafts, func(d *draft) bool { return d.Mistake != nil })
}

func (b *bench) currentDraft() *draft {
	switch mistaken := b.mistakenDraft(); {
	case mistaken != nil:
		return mistaken
	case b.action == "plan" || b.action == "apply":
		return b.draftNamed(b.target)
	case b.shownField().Mapping != "" && b.action != "run":
		return b.draftNamed(b.shownField().Mapping)
	}
	return b.draftNamed(b.form.Get("open"))
}

func (b *bench) statusOf(d *draft) string {
	stored := b.catalog.Named(d.Name)
	isPacked := slices.ContainsFunc(b.packed, func(packed *draft) bool { return packed.Text == d.Text })
	switch {
	case d.Mistake != nil:
		return "has a mistake"
	case d.IsBehind:
		return "behind the stored one"
	case stored == nil && (d.Edited() || isPacked):
		return "not applied"
	case stored == nil:
		return "inferred"
	case stored.Source == d.Text:
		if missing, _ := stored.MissingStep(); missing != "" {
			return "as stored; this program lacks its step " + missing
		}
		return "as stored"
	}
	return "differs from stored"
}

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
		existing := slice.Find(stored, func(s *metadata.Mapping) bool { return overlap(s, m) }) // if only a definition has named its type
		b.adopt(cmp.Or(existing, m))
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
	inference, err := tune.Infer(b.Ctx, from.inputs(), tune.Options{Registry: b.options.Registry, Known: known})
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
