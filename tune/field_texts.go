package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// TextCount is a text, and how often a field had it.
type TextCount struct {
	Text   string `json:"text"`
	Count  int    `json:"count"`
	Sender string `json:"sender,omitempty"` // the one of the mapping that wrote it
	Absent bool   `json:"absent,omitempty"` // there is no text: the field's parent was there without it
	Flat   bool   `json:"flat,omitempty"`   // it is from a flat file, where an absent field is blank
}

// FieldTexts returns the distinct texts that the field at path has in the inputs, before any cut, the most frequent first.
func FieldTexts(ctx context.Context, m *metadata.Mapping, path string, inputs record.Inputs) ([]TextCount, error) {
	field := m.Find(path)
	if field == nil {
		return nil, fmt.Errorf("mapping %s has no element %q", m.Name, path)
	}
	counts, places := []TextCount{}, map[TextCount]int{}
	add := func(text TextCount, n int) {
		if _, isKnown := places[text]; !isKnown {
			text.Text = strings.Clone(text.Text)
			places[text], counts = len(counts), append(counts, TextCount{text.Text, 0, text.Sender, text.Absent, text.Flat})
		}
		counts[places[text]].Count += n
	}
	mayBeAbsent := !field.Repeats && !field.Default.Valid
	err := eachText(ctx, []*metadata.Mapping{m}, inputs, func(e *metadata.Element, text TextCount) {
		absent := TextCount{Sender: text.Sender, Absent: true, Flat: text.Flat}
		if e == field.Parent && mayBeAbsent {
			add(absent, 1)
		} else if e == field {
			add(text, 1)
			add(absent, -1)
		}
	})
	slices.SortStableFunc(counts, func(a, b TextCount) int { return cmp.Compare(b.Count, a.Count) })
	return slice.Filter(counts, func(text TextCount) bool { return text.Count > 0 }), err
}

// ExampleTexts returns the first text that is not blank of each field that has one in the inputs.
func ExampleTexts(ctx context.Context, mappings []*metadata.Mapping, inputs record.Inputs) (map[*metadata.Element]TextCount, error) {
	examples := map[*metadata.Element]TextCount{}
	err := eachText(ctx, mappings, inputs, func(e *metadata.Element, text TextCount) {
		if examples[e].Text == "" && strings.TrimSpace(text.Text) != "" {
			text.Text = strings.Clone(text.Text)
			examples[e] = text
		}
	})
	return examples, err
}

// eachText visits each occurrence of a mapped element.
func eachText(ctx context.Context, mappings []*metadata.Mapping, inputs record.Inputs, visit func(*metadata.Element, TextCount)) error {
	var one TextCount
	var matcher codec.Matcher
	var descend func(*metadata.Element, *tree.Node)
	descend = func(e *metadata.Element, n *tree.Node) {
		if one.Text, _ = codec.TextOf(e, n); one.Text != "" || !e.Default.Valid || e.Attribute { // no format reads an empty element that has a default
			visit(e, one)
		}
		for _, child := range n.Children {
			if mapped := matcher.Child(e, n, child); mapped != nil {
				descend(mapped, child)
			}
		}
	}
	return eachTree(ctx, mappings, inputs, func(int64) {}, func(s sample, root *tree.Node) {
		if root == nil {
			return
		}
		one = TextCount{Count: 1, Sender: cmp.Or(codec.SenderOf(s.Mapping, root), &metadata.Sender{}).Name, Flat: s.message.Style.Form == codec.Flat}
		descend(s.Mapping.Root, root)
	})
}
