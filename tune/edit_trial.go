package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// maxProblems bounds the memory that many different bad inputs can take.
const maxProblems = 1000

// A trial runs the samples through the changed mappings, as reselect would. What
// still differs cannot be fixed, and is declared irregular. The guarantee of [Tune]
// depends on this trial, and not on how well the formats were chosen.
type trial struct {
	revisions map[string]*revision // by the mapping's name
	problems  []*record.Problem
	// incomplete means that a change was made for a rejected document, whose differences are still unseen.
	incomplete bool
}

func (t *trial) report(p *record.Problem) {
	known := slices.ContainsFunc(t.problems, func(q *record.Problem) bool {
		return q.File == p.File && q.Path == p.Path && q.Cause == p.Cause
	})
	if !known && len(t.problems) < maxProblems {
		t.problems = append(t.problems, p)
	}
}

// run is the task for one sample.
func (t *trial) run(tester *diff.Tester, s sample) (rest func() error) {
	problem, result, err := s.message.Problem, diff.RoundTrip{}, error(nil)
	if style := s.message.Style; problem == nil {
		a := tester.Coder.Decode(s.message.Message, style, s.RawDocument)
		if problem = a.Problem; problem == nil && style.Form != codec.Text && tester.NeedsResidue(style, a) {
			tester.TrustsScanner = true
			result, err = tester.RoundTrip(a)
		}
	}
	findings := result.Findings
	return func() error {
		if problem != nil {
			t.rejected(s.Mapping, problem)
		}
		t.differs(s, findings)
		return err
	}
}

func (t *trial) differs(s sample, findings []finding.Finding) {
	for _, f := range findings {
		e := s.Mapping.Find(strings.TrimPrefix(f.Path, finding.RootPath))
		problem := &record.Problem{Reason: record.Unmapped, File: f.File, Line: f.Line, Path: f.Path}
		switch {
		case f.Accepted:
		case s.message.Style.Form != codec.XML && f.Kind == finding.Unmapped:
			problem.Cause = "a flat file does not say which fields it has; add them with their widths, or infer the mapping from a definition"
			t.report(problem)
		case e == nil, e.Column != nil && f.Kind == finding.Unmapped: // then it is only a namesake of e
			problem.Cause = "no entry can be proposed for it"
			t.report(problem)
		default:
			t.revisions[s.Mapping.Name].markIrregular(e.Path, f)
		}
	}
}

// rejected sets `invalid: keep` where a derived column cannot read a text, since no format of the field itself would help.
// It reports any other problem, and so any number that cannot be read.
func (t *trial) rejected(m *metadata.Mapping, p *record.Problem) {
	if m != nil && m.Records == nil && p.Reason == record.Invalid {
		missing, _ := m.MissingStep()
		if e := m.Find(p.Path); e != nil && e.Column != nil && !e.KeepInvalid && missing == "" && !givesNumber(e) {
			field := t.revisions[m.Name].find(e.Path)
			if field.entry.Invalid != metadata.Keep {
				field.holder().because(quote(p.Value) + " is rejected, since a derived column cannot read it; with `invalid: keep` that column is NULL")
			}
			field.entry.Invalid, t.incomplete = metadata.Keep, true
			return
		}
	}
	t.report(p)
}

// givesNumber reports whether a field's own column, or one that is derived from it, holds numbers.
func givesNumber(e *metadata.Element) bool {
	return slices.ContainsFunc(e.Table.Columns, func(c *metadata.Column) bool {
		return c.Type.IsNumber() && (c == e.Column || slices.ContainsFunc(c.Parts, func(p metadata.Part) bool { return p.Source == e }))
	})
}

// markIrregular leaves a difference at a path to the residue.
func (r *revision) markIrregular(path string, f finding.Finding) {
	e := r.find(path)
	e.entry.Irregular = true
	switch {
	case e.holder() != e: // the reason is that of the new entry around it
	case f.Kind == finding.Order:
		e.because("no single order of its children suits all samples")
	case f.Kind == finding.Namespace:
		e.because("a sample has it in another namespace than its entry gives it")
	case !e.isField():
		e.because("no column can say whether it was there, or what blanks it held")
	case f.Kind == finding.Added:
		e.because("it is sometimes absent, and sometimes stands for NULL")
	default:
		e.because("no format of its type reproduces every sample").addException(f.Inbound)
	}
}

// find returns the element at a path of the tuned mapping.
func (r *revision) find(path string) *element {
	e := r.root
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		e = e.children[slices.IndexFunc(e.children, func(child *element) bool { return child.entry != nil && child.entry.Name == name })]
	}
	return e
}
