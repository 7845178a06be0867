package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// maxProblems bounds the memory that ever new bad input can take.
const maxProblems = 1000

// A trial runs the samples through the mended mappings, as reselect would. What
// still differs cannot be mended, and is declared irregular: the guarantee rests
// on this, and not on what fitting foresaw.
type trial struct {
	coder     codec.Coder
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
		p.Value = strings.Clone(p.Value) // let go of the message
		t.problems = append(t.problems, p)
	}
}

func (t *trial) run(message *codec.Message, piece codec.Piece) {
	a := t.coder.Decode(message.Message, message.Style, piece)
	if a.Problem != nil {
		t.rejected(piece.Mapping, a.Problem)
		return
	}
	if message.Style.Form == codec.Text || !slices.ContainsFunc(a.Rows, func(row record.Row) bool { return row.Residue != nil }) {
		return
	}
	differences, err := t.withoutResidue(message.Style, piece, &a.Document)
	if err != nil {
		t.report(&record.Problem{Reason: record.Invalid, File: message.Name, Line: a.FirstLine(), Cause: err.Error()})
	}
	unmapped := func(d diff.Difference, cause string) {
		t.report(&record.Problem{Reason: record.Unmapped, File: message.Name, Line: d.Line, Path: d.Path, Cause: cause})
	}
	for _, d := range differences {
		switch e := locate(piece.Mapping.Root, d.Path); {
		case e != nil && (e.Irregular || d.Kind == diff.Missing && isExcused(e, d.Node)):
		case message.Style.Form != codec.XML && (e == nil || e.Column == nil && d.Kind == diff.Changed):
			unmapped(d, "a flat file does not say which fields it has; add them with their widths, or infer the mapping from a definition")
		case e == nil:
			unmapped(d, "no entry can be proposed for it")
		default:
			t.revisions[piece.Mapping.Name].tolerate(e, d)
		}
	}
}

// withoutResidue returns how what the formatters alone write departs from the export.
func (t *trial) withoutResidue(style *codec.Style, piece codec.Piece, document *record.Document) ([]diff.Difference, error) {
	exported, err := t.coder.Encode(nil, style, document)
	if err != nil {
		return nil, err
	}
	for i := range document.Rows {
		document.Rows[i].Residue = nil
	}
	bare, err := t.coder.Encode(nil, style, document)
	if err != nil {
		return nil, err
	}
	piece.Text = string(exported)
	return t.coder.Compare(style, piece, string(bare))
}

// rejected mends what no format of the field can: a text that a derived column cannot read.
func (t *trial) rejected(m *metadata.Mapping, p *record.Problem) {
	if m != nil && m.Records == nil && p.Reason == record.Invalid {
		if e := m.Find(p.Path); e != nil && e.Column != nil && !e.KeepInvalid {
			spec, c := t.revisions[m.Name].entry(e.Path)
			cause, _, _ := strings.Cut(p.Cause, "; mend ")
			if spec.Invalid != metadata.Keep {
				c.because(quote(p.Value) + " is rejected (" + cause + "), and is NULL with `invalid: keep`")
			}
			spec.Invalid, t.incomplete = metadata.Keep, true
			return
		}
	}
	t.report(p)
}

// locate follows a path of local names. It returns nil if there is no such element.
func locate(e *metadata.Element, path string) *metadata.Element {
	for name := range strings.SplitSeq(path, "/") {
		if e != nil && name != "" {
			e = e.Child(strings.CutPrefix(name, "@"))
		}
	}
	return e
}

// isExcused reports whether an element that is not written has only irregular children to blame.
func isExcused(e *metadata.Element, n *tree.Node) bool {
	blamed := false
	for _, child := range n.Children {
		switch mapped := e.Child(strings.CutPrefix(child.Name, "@")); {
		case mapped != nil && mapped.Fixed.Valid && mapped.Fixed.Text == child.Text:
		case mapped != nil && (mapped.Irregular || isExcused(mapped, child)):
			blamed = true
		default:
			return false
		}
	}
	return blamed && n.Text == ""
}

// tolerate leaves a difference at e to the residue.
func (r *revision) tolerate(e *metadata.Element, d diff.Difference) {
	spec, c := r.entry(e.Path)
	spec.Irregular = true
	switch {
	case c.spec != spec: // the reason is that of the new entry around it
	case d.Kind == diff.Order:
		c.because("no one order of its children suits all samples")
	case e.Column == nil:
		c.because("no column can say whether it was there, or what blanks it held")
	case d.Kind == diff.Added:
		c.because("it is sometimes absent, and sometimes stands for NULL")
	default:
		c.because("no format of its type reproduces every sample")
		c.except(d.Node.Text)
	}
}

// entry returns the tuned entry at a path, and the change that holds it.
func (r *revision) entry(path string) (*metadata.ElementSpec, *Change) {
	e := &r.spec.Root
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		e = e.Children[e.Index(name)]
		if c := r.changes[e]; c != nil && c.isNew {
			return r.spec.Find(path), c
		}
	}
	return e, r.change(e)
}
