package workbench

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/textview"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/reselect"
	"example.com/idocdb/tune"
)

const (
	maxListedFindings = 300
	maxExamples       = 50
)

// trial is the round trip of the samples, as the page shows it.
type trial struct {
	Report              *reselect.Report  // nil if there was nothing to try
	Findings, Tolerated []*listedFinding  // the first of the report's
	Cuts                []*listedFinding  // which the report counts as tolerated
	Conflicts           []*record.Problem // among the samples, then with stored documents
	Rejected            map[string]int    // samples, by their mapping's name, or "" if none matches
	Changes             int               // that tuning proposes
	Chosen              *listedFinding
	Change              *tune.Change // that fixes the chosen finding
	NeedsWidths         bool         // or else it is a flat IDoc under a mapping for XML, which no single change fixes
	Picked              fieldName    // from the list of fields
	Field               *fieldEditor
	Fields              []listedField
	MoreFields          int

	Examples   []*reselect.Result // documents that have the chosen finding
	Example    int
	Comparison *textview.Comparison
	Excerpt    []excerptLine // in place of a comparison, if it is rejected
}

type listedFinding struct {
	finding.Finding
	Chosen bool
}

func (t trial) shownField() fieldName {
	if t.Chosen != nil {
		return fieldName{t.Chosen.Mapping, t.Chosen.Path}
	}
	return t.Picked
}

// IsClean reports whether the samples would all be stored, and lose nothing.
func (t trial) IsClean() bool {
	return t.Report != nil && t.Report.Clean() && len(t.Conflicts) == 0 && len(t.Cuts) == 0
}

// MayBeLog reports whether the chosen finding is about a sample that is neither XML, an archive nor empty.
func (b *bench) MayBeLog() bool {
	isText := slices.ContainsFunc(b.Documents, func(s record.Input) bool { return s.Name == b.Chosen.File && s.Problem == nil && s.Size > 0 })
	return b.Chosen.Kind == finding.Kind(record.Malformed) && b.Chosen.Mapping == "" && b.Chosen.Path == finding.RootPath && isText
}

// Advice leaves out the hints that Tune has already followed.
func (f *listedFinding) Advice() *notice {
	if f.Proposal != "" || f.Hint == record.HintInfer {
		return noticeWith(strings.TrimSuffix(f.Explanation(), "; "+codec.WhereWidthsAre), "")
	}
	return noticeWith(f.Explanation(), f.Hint)
}

// Tolerated reports whether the mapping accepts it, and no text is lost.
func (f *listedFinding) Tolerated() bool { return f.Accepted && f.Kind != finding.Cut }

// lastName matches the end of a path. A namespace in braces may hold slashes.
var lastName = regexp.MustCompile(`(\{[^}]*\})?[^/]*$`)

// Leaf returns the last name in the path.
func (f *listedFinding) Leaf() string {
	if f.Path == finding.RootPath && f.Mapping == "" {
		return f.File
	} else if f.Path == finding.RootPath {
		return "the document"
	}
	return lastName.FindString(f.Path)
}

// Above returns the path without its last name.
func (f *listedFinding) Above() string {
	return strings.TrimSuffix(lastName.ReplaceAllString(f.Path, ""), "/")
}

// Key identifies it from one run to the next.
func (f *listedFinding) Key() string { return fingerprint(fmt.Sprint(f.Group())) }

// try runs the round trip, if there are documents and the drafts can be used.
func (b *bench) try() {
	mappings := b.mappings()
	if len(mappings) < len(b.Drafts) {
		return
	}
	if err := metadata.CheckSet(mappings); err != nil {
		b.Refusal = noticeOf(err)
		return
	}
	if len(b.Documents) == 0 {
		b.propose(&reselect.Report{})
		return
	}
	var differing []*reselect.Result
	var keyed []*record.Arrival
	b.Rejected = map[string]int{}
	// It runs one job, because memory is reserved for one batch at a time.
	report, err := reselect.Run(b.Ctx, b.Store, mappings, b.Documents.inputs(), reselect.Options{Jobs: 1, Each: func(r *reselect.Result) error {
		r.Rows = nil // an example shows only texts
		switch {
		case r.Grade == reselect.Rejected:
			b.Rejected[r.Findings[0].Mapping]++
		case r.Conflict != nil:
			b.Conflicts = append(b.Conflicts, r.Conflict)
		case r.Key != nil && b.Stored == nil: // a stored document that was edited would conflict with itself
			keyed = append(keyed, r.Arrival)
		}
		if r.Grade != reselect.Identical {
			differing = append(differing, r)
		}
		return nil
	}})
	b.Check(err)
	withStored, err := b.DB.Conflicts(b.Ctx, keyed)
	if b.Report, b.Conflicts = report, append(b.Conflicts, withStored...); !b.OK(err) {
		return
	}
	for _, m := range mappings {
		if stored := b.catalog.Named(m.Name); stored != nil && keyed != nil && metadata.Compare(stored, m).Rekeys() {
			b.Warnings = append(b.Warnings, &notice{Text: "The samples were not compared with the stored documents of " + m.Name + ", since those still have the old key."})
		}
	}
	tuning := b.propose(b.Report)
	b.listFindings()
	b.Picked = b.pickedField()
	if b.Chosen = b.chooseFinding(); b.Chosen != nil {
		b.Chosen.Chosen, b.Change = true, tuning.ChangeFor(b.Chosen.Finding)
	}
	if b.Change != nil && b.Chosen.Hint == record.HintDefinition && !b.draftNamed(b.Chosen.Mapping).hasWidths(b.Chosen.Path) {
		b.Change, b.NeedsWidths = nil, true
	}
	b.openField(b.shownField())
	if b.Chosen != nil || b.Field == nil {
		b.showExample(differing)
	}
	b.listFields(mappings)
}

// propose adds proposals to a report, which is still valid if that fails. A definition may call for changes where no sample does.
func (b *bench) propose(report *reselect.Report) *tune.Tuning {
	if len(report.Findings) == 0 && len(b.Definitions) == 0 {
		return &tune.Tuning{}
	}
	tuning, err := b.tune()
	if err != nil {
		b.Warnings = append(b.Warnings, noticeOf(err).after("There are no proposals: "))
		return &tune.Tuning{}
	}
	tuning.Propose(report.Findings)
	b.warn(tuning.Warnings)
	for _, tuned := range tuning.Mappings {
		b.Changes += len(tuned.Changes)
	}
	return tuning
}

func (b *bench) listFindings() {
	for _, f := range slices.Concat(b.Report.Findings, b.Report.Tolerated) {
		list := &b.Findings
		if f.Kind == finding.Cut {
			list = &b.Cuts
		} else if f.Accepted {
			list = &b.Tolerated
		}
		if len(*list) < maxListedFindings {
			*list = append(*list, &listedFinding{Finding: f})
		}
	}
}

// chooseFinding prefers the one that the form names, then one at the field that the page was opened for, then the first.
// If a field is picked, it takes only one at that field.
func (b *bench) chooseFinding() *listedFinding {
	key := b.form.Get("finding")
	if b.action == "show" {
		key = b.target
	}
	all, needAttention := slices.Concat(b.Findings, b.Cuts, b.Tolerated), len(b.Findings)+len(b.Cuts)
	if b.Picked != (fieldName{}) {
		all = slices.DeleteFunc(all, func(f *listedFinding) bool { return fieldName{f.Mapping, f.Path} != b.Picked })
		needAttention = len(all)
	}
	if i := slices.IndexFunc(all, func(f *listedFinding) bool { return f.Key() == key }); i >= 0 && (!all[i].Tolerated() || b.Done == "") {
		return all[i]
	}
	if i := slices.IndexFunc(all, func(f *listedFinding) bool { return f.Path == b.form.Get("field") }); i >= 0 && key == "" {
		return all[i]
	}
	if needAttention > 0 {
		return all[0]
	}
	return nil
}

// showExample compares one of the documents that have the chosen finding. If none is chosen, it takes any document that differs.
func (b *bench) showExample(results []*reselect.Result) {
	isChosen := func(f finding.Finding) bool { return f.Path == b.Chosen.Path && f.Group() == b.Chosen.Group() }
	results = slice.Filter(results, func(r *reselect.Result) bool { return b.Chosen == nil || slices.ContainsFunc(r.Findings, isChosen) })
	if b.Examples, _ = firstOf(results, maxExamples); len(b.Examples) == 0 {
		return
	}
	if n, err := strconv.Atoi(b.form.Get("example")); err == nil && b.action == "run" && n >= 0 && n < len(b.Examples) {
		b.Example = n
	}
	if r := b.Examples[b.Example]; r.Grade != reselect.Rejected {
		b.Comparison = textview.Compare(r.Input, r.Outbound, r.Line, true)
	} else if !r.IsWhole() {
		b.Excerpt = excerptOf(r.Input, r.Line, r.Problem)
	}
}
