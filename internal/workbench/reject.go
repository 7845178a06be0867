package workbench

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/textview"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const (
	maxExcerpted        = 8 << 20 // how far into a malformed message its line is looked for
	maxShownDifferences = 30
)

type shownReject struct {
	store.Reject
	Excerpt  []excerptLine
	Conflict *conflict // in place of the excerpt
}

// A conflict is how a reject differs from the stored document that has its key.
type conflict struct {
	Differences []finding.Finding
	More        int
	IsEdited    bool // the stored document, in SQL
}

// showReject leaves out the text of a reject that has just been removed.
func (r *request) showReject(reject store.Reject) shownReject {
	shown := shownReject{Reject: reject}
	found, err := r.DB.RejectedInputs(r.Ctx, pg.RejectFilter{IDs: []int64{reject.ID}})
	if !r.OK(err) || len(found) == 0 {
		return shown
	}
	if reject.Reason == record.Conflict && reject.Stored != 0 {
		shown.Conflict = r.compareWithStored(found[0], reject.Stored)
	}
	if shown.Conflict == nil {
		shown.Excerpt = excerptOf(r.textOf(found[0]), max(found[0].Line, 1), &reject.Problem)
	}
	return shown
}

// compareWithStored returns nil if the stored document is gone, or one of the two cannot be read.
func (r *request) compareWithStored(reject *pg.RejectedInput, id int64) *conflict {
	r.ReserveDocuments(id)
	d, err := r.DB.Document(r.Ctx, id)
	if isGone(err) || !r.OK(err) {
		return nil
	}
	var coder codec.Coder
	stored, errStored := exported(&coder, d)
	style, errStyle := coder.Style(reject.Message.Style)
	if errStored != nil || errStyle != nil {
		return nil
	}
	edits, err := diff.Edits(&coder, stored, diff.Version{Style: style, RawDocument: codec.RawDocument{Text: reject.Input, Mapping: d.Mapping}})
	if err != nil {
		return nil
	}
	shown, more := firstOf(edits, maxShownDifferences)
	return &conflict{shown, more, record.Checksum([]byte(stored.Text)) != d.Digest}
}

// textOf returns a rejected document, or the start of a message that was rejected whole, in UTF-8.
func (r *request) textOf(reject *pg.RejectedInput) string {
	if !reject.IsWhole() {
		return reject.Input
	}
	var head headWriter
	if err := inbound.WriteRejected(r.Ctx, r.Store, reject.ID, &head); !errors.Is(err, io.ErrShortWrite) {
		r.Check(err)
	}
	text := head.kept.String()
	if encoding, err := charset.Of(text, reject.Message.Encoding); err == nil {
		text = encoding.Preview(text)
	}
	return text
}

// headWriter keeps the start of a stream, and then stops it.
type headWriter struct{ kept bytes.Buffer }

func (w *headWriter) Write(p []byte) (int, error) {
	if w.kept.Len() > maxExcerpted {
		return 0, io.ErrShortWrite
	}
	return w.kept.Write(p)
}

const excerptContext = 3 // lines on each side

type excerptLine struct {
	Number    int
	Spans     []textview.Span
	Offending bool
}

// excerptOf returns the lines around a problem, or none if the text, which starts in line first, does not reach it.
func excerptOf(text string, first int, problem *record.Problem) (excerpt []excerptLine) {
	lines := textview.SplitLines(text, first, diff.IsDense(text))
	if len(lines) > 0 && strings.HasSuffix(text, "\n") && problem.Line == lines[len(lines)-1].Number+1 {
		lines = append(lines, textview.Line{Number: problem.Line}) // the problem is that the text ends too soon
	}
	at := offendingLine(lines, problem)
	if at < 0 {
		return nil
	}
	for i := max(at-excerptContext, 0); i < min(at+excerptContext+1, len(lines)); i++ {
		shown := excerptLine{Number: lines[i].Number, Spans: textview.Visible(lines[i].Text), Offending: i == at}
		if shown.Offending {
			shown.Spans = textview.Highlight(lines[i].Text, problem.Value)
		}
		excerpt = append(excerpt, shown)
	}
	return excerpt
}

// offendingLine picks, among the parts of the problem's line, the first that best shows its field and its value.
func offendingLine(lines []textview.Line, problem *record.Problem) int {
	field := problem.Path[strings.LastIndexAny(problem.Path, "/@:")+1:]
	signs := []string{field, problem.Value, ">" + problem.Value + "<"}
	at, best := -1, -1
	for i, l := range lines {
		if l.Number != problem.Line {
			continue
		}
		if shown := slice.Filter(signs, func(sign string) bool { return strings.Contains(l.Text, sign) }); len(shown) > best {
			at, best = i, len(shown)
		}
	}
	return at
}
