package tune_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/reselect"
	"example.com/idocdb/store"
	"example.com/idocdb/tune"
)

func inputsOf(messages ...string) record.Inputs {
	return func(yield func(record.Input, error) bool) {
		for i, text := range messages {
			if !yield(record.Input{Name: fmt.Sprintf("%d.xml", i+1), Body: strings.NewReader(text), Size: int64(len(text))}, nil) {
				return
			}
		}
	}
}

func connect(t *testing.T) *store.Store {
	t.Helper()
	s, err := store.Connect(t.Context(), pgtest.URL(t), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// runReselect sends messages through PostgreSQL and back.
func runReselect(t *testing.T, s *store.Store, m *metadata.Mapping, messages ...string) *reselect.Report {
	t.Helper()
	report, err := reselect.Run(t.Context(), s, []*metadata.Mapping{m}, inputsOf(messages...), reselect.Options{Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func inferAsIs(t *testing.T, messages ...string) *tune.Inference {
	t.Helper()
	inference, err := tune.Infer(t.Context(), inputsOf(messages...), tune.Options{})
	if err != nil {
		t.Fatalf("Infer: %v", err)
	}
	return inference
}

// infer infers mappings from sound messages, and holds them to the guarantee.
func infer(t *testing.T, messages ...string) *tune.Inference {
	t.Helper()
	inference := inferAsIs(t, messages...)
	if len(inference.Problems) > 0 {
		t.Fatalf("problems: %v", inference.Problems)
	}
	if err := metadata.CheckSet(inference.Mappings); err != nil {
		t.Fatalf("CheckSet: %v", err)
	}
	set := codec.NewSet(inference.Mappings)
	for input := range inputsOf(messages...) {
		message, err := set.Open(input)
		if err != nil || message.Problem != nil {
			t.Fatalf("Open: %+v, %v", message, err)
		}
		for piece, err := range message.RawDocuments() {
			if err != nil {
				t.Fatalf("RawDocuments: %v", err)
			}
			checkGuarantee(t, message, piece, inference.Warnings)
		}
	}
	return inference
}

// checkGuarantee fails if a document is rejected, except for a number with a warning, or if the formatters alone
// depart from it where the mapping does not say irregular.
func checkGuarantee(t *testing.T, message *codec.Message, piece codec.RawDocument, warnings []*record.Problem) {
	t.Helper()
	var coder codec.Coder
	arrival := coder.Decode(message.Message, message.Style, piece)
	if p := arrival.Problem; p != nil {
		if isOddNumber(piece.Mapping, p) && slices.ContainsFunc(warnings, func(w *record.Problem) bool { return w.Path == p.Path }) {
			return
		}
		t.Fatalf("rejected: %v\n%s", arrival.Problem, piece.Text)
	}
	plain := coder.PlainDraft(nil, message.Style, &arrival.Document) // the input, without the markup of mixed content
	for i := range arrival.Rows {
		arrival.Rows[i].Residue = nil
	}
	written, err := coder.Encode(nil, message.Style, &arrival.Document)
	if err != nil {
		t.Fatalf("Encode: %v", err)
	}
	in, errIn := diff.ParseXML(string(plain), 1, message.Style.Scope...)
	out, errOut := diff.ParseXML(string(written), 1, message.Style.Scope...)
	if errIn != nil || errOut != nil {
		t.Fatalf("ParseXML: %v, %v", errIn, errOut)
	}
	numberSiblings(in)
	numberSiblings(out)
	for _, d := range new(diff.Comparer).Compare(nil, nil, in, out) {
		if e := at(piece.Mapping, d); e == nil || !e.Irregular {
			t.Fatalf("%s at %q is not irregular\n in: %s\nout: %s\n%s", d.Kind, d.Path, piece.Text, written, piece.Mapping.Source)
		}
	}
}

func isOddNumber(m *metadata.Mapping, p *record.Problem) bool {
	e := m.Find(p.Path)
	return p.Reason == record.Invalid && e != nil && e.Column != nil && (e.Column.Type == formatter.Numeric || e.Column.Type == formatter.Bigint)
}

// numberSiblings makes the diff pair siblings by position, which is how export
// writes them. Left to guess, it may take a row that both moved and changed for two.
func numberSiblings(n *tree.Node) {
	seen := map[string]int{}
	for _, child := range n.Children {
		seen[child.Name]++
		child.Name = fmt.Sprintf("%s#%d", child.Name, seen[child.Name])
		numberSiblings(child)
	}
}

// at returns the mapped element at a difference between trees with numbered names, or nil.
func at(m *metadata.Mapping, d diff.Located) *metadata.Element {
	e := m.Root
	var matcher codec.Matcher
	for i, n := range d.Trail[1:] {
		plain := *n
		plain.Name, _, _ = strings.Cut(n.Name, "#")
		e = matcher.Child(e, d.Trail[i], &plain)
	}
	return e
}

// checkTakes fails if a mapping rejects a message's document, or does not give its bytes back.
func checkTakes(t *testing.T, m *metadata.Mapping, text string) {
	t.Helper()
	message, err := codec.NewSet([]*metadata.Mapping{m}).Open(record.Input{Name: "later.xml", Body: strings.NewReader(text), Size: int64(len(text))})
	if err != nil || message.Problem != nil {
		t.Fatalf("Open: %+v, %v", message, err)
	}
	var coder codec.Coder
	for piece := range message.RawDocuments() {
		arrival := coder.Decode(message.Message, message.Style, piece)
		if arrival.Problem != nil {
			t.Fatalf("rejected: %v\n%s\n%s", arrival.Problem, text, m.Source)
		}
		if written, err := coder.Encode(nil, message.Style, &arrival.Document); err != nil || string(written) != text {
			t.Fatalf("%s comes back as %s, %v", text, written, err)
		}
	}
}
