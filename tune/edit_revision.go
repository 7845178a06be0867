package tune

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/idocdb/finding"
	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A revision is a mapping while it is being tuned.
type revision struct {
	mapping     *metadata.Mapping // as it was
	formats     *formats
	observation *observation
	drafter     *drafter
	onlyAdds    bool

	spec    *metadata.Spec // as it is to be
	changes map[*metadata.ElementSpec]*Change
	unnamed map[*metadata.ElementSpec]bool // their tables, if they have any, are new
}

func newRevision(m *metadata.Mapping, registry *formatter.Registry, l *library) *revision {
	r := &revision{
		mapping: m, formats: newFormats(registry), spec: m.Spec(),
		changes: map[*metadata.ElementSpec]*Change{}, unnamed: map[*metadata.ElementSpec]bool{},
	}
	r.formats.named = r.spec.Formatters
	t := docType{idoc: m.IDoc, document: m.Document, namespace: m.Namespace}
	for _, idocType := range m.IDocTypes() { // of several definitions, the last counts
		t.definition = cmp.Or(l.idocs[idocType], t.definition)
	}
	r.observation = newObservation(t, r.formats)
	r.observation.declared = l.declarationOf(t)
	r.observation.addMapped(r.observation.root, m.Root)
	return r
}

// revise makes the changes that the observation calls for.
func (r *revision) revise(options Options) {
	r.observation.file = cmp.Or(r.observation.file, r.mapping.File)
	r.onlyAdds = options.OnlyAdd
	r.drafter = newDrafter(r.spec, r.observation, options)
	for prefix, uri := range r.mapping.Namespaces {
		r.spec.Namespaces[prefix] = uri
		r.drafter.prefixes[uri] = max(prefix, r.drafter.prefixes[uri])
	}
	if missing, _ := r.mapping.MissingStep(); missing != "" {
		r.refuse(missing)
	} else if len(r.drafter.problems) == 0 {
		r.fix(r.observation.root, nil, &r.spec.Root)
		r.splitRows()
		r.name()
		r.extendViews()
		r.addSearch(options.Search)
	}
}

// refuse says that the mapping cannot be tuned without a step, unless no input is for it.
func (r *revision) refuse(step string) {
	if o := r.observation; o.root.visits > 0 || o.definition != nil || o.declared.Element != nil {
		r.drafter.problems = append(r.drafter.problems, &record.Problem{
			Reason: record.Unusable, File: o.file, Line: o.line,
			Cause: fmt.Sprintf("the mapping %s stays as it is, because it uses the step %s, which this program lacks", r.mapping.Name, step),
		})
	}
}

// addSearch indexes the fields that people quote. Unless all are wanted, it takes only those that are new.
func (r *revision) addSearch(all bool) {
	quoted := r.drafter.quotedFields(&r.spec.Root)
	walk(&r.spec.Root, nil, "", func(e, _ *metadata.ElementSpec, path string) {
		switch was := r.mapping.Find(path); {
		case !slices.Contains(quoted, e):
		case was == nil:
			e.Search = true
		case all && !r.mapping.IsSearched(was):
			e.Search = true
			r.change(e).because("people quote it, so `find` should look in it")
		}
	})
}

// change returns the change to an entry, and starts one if there is none.
func (r *revision) change(spec *metadata.ElementSpec) *Change {
	if r.changes[spec] == nil {
		r.changes[spec] = &Change{spec: spec}
	}
	return r.changes[spec]
}

// result returns the changes so far in the mapping's order, and the mapping with them made.
func (r *revision) result() (*Tuned, error) {
	t := &Tuned{Mapping: r.mapping, Result: r.mapping, Changes: []*Change{}, Documents: r.observation.root.visits}
	walk(&r.spec.Root, nil, "", func(e, parent *metadata.ElementSpec, path string) {
		if c := r.changes[e]; c != nil {
			c.Path = cmp.Or(path, finding.RootPath)
			c.Entry = e.Entry()
			c.parent = parent
			t.Changes = append(t.Changes, c)
		}
	})
	if len(t.Changes) == 0 {
		return t, nil
	}
	options := metadata.Options{Registry: r.formats.registry}
	source, err := Apply(r.mapping.File, []byte(r.mapping.Source), options, t.Changes...)
	if err != nil {
		return nil, err
	}
	t.Result, err = metadata.Parse(r.mapping.File, source, options)
	return t, err
}
