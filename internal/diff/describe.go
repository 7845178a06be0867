package diff

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/tree"
)

// maxListed is how many children a description names.
const maxListed = 4

// Summary returns the text of n or, if it has child elements, the first few.
func Summary(n *tree.Node) string {
	elements := slices.DeleteFunc(slices.Clone(n.Children), (*tree.Node).IsAttribute)
	if len(elements) == 0 {
		return n.Text
	}
	return list(elements, 0, func(child *tree.Node) string {
		if child.Text == "" {
			return child.Name
		}
		return child.Name + "=" + shorten(child.Text)
	})
}

func shorten(text string) string {
	const longest = 24
	if short := fmt.Sprintf("%.*s", longest, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}

// describeOrder names the paired siblings around the first place where their orders differ, if they do.
// If names alone read the same, they are numbered as in a.
func (g group) describeOrder() (a, b string) {
	var inB []*subtree
	for _, s := range g.b {
		if s.partner != nil {
			inB = append(inB, s.partner)
		}
	}
	inA := slices.SortedFunc(slices.Values(inB), func(x, y *subtree) int { return x.index - y.index })
	if slices.Equal(inA, inB) {
		return "", ""
	}
	first := 0
	for inA[first] == inB[first] {
		first++
	}
	both := func(label func(*subtree) string) (a, b string) {
		return list(inA, max(first-1, 0), label), list(inB, max(first-1, 0), label)
	}
	if a, b = both(func(s *subtree) string { return s.Name }); a != b {
		return a, b
	}
	return both(func(s *subtree) string {
		number := 1
		for _, earlier := range g.a[:s.index] {
			if earlier.Name == s.Name {
				number++
			}
		}
		return fmt.Sprintf("%s[%d]", s.Name, number)
	})
}

// describeMixed returns the text of s with a tag for each child element, as in x<b/>y.
func describeMixed(s *subtree) string {
	var text strings.Builder
	from := 0
	for _, child := range s.elements {
		text.WriteString(s.Text[from:child.offset] + "<" + child.Name + "/>")
		from = child.offset
	}
	return text.String() + s.Text[from:]
}

// list joins the labels of a few items, starting at from, and marks what it leaves out.
func list[T any](items []T, from int, label func(T) string) string {
	var labels []string
	if from > 0 {
		labels = append(labels, "…")
	}
	for _, item := range items[from:min(from+maxListed, len(items))] {
		labels = append(labels, label(item))
	}
	if from+maxListed < len(items) {
		labels = append(labels, "…")
	}
	return strings.Join(labels, ", ")
}
