package diff

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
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

// summary is [Summary] without what the rules leave out.
func (s *subtree) summary() string {
	return Summary(&tree.Node{Text: s.Text, Children: nodesOf(slices.Concat(s.elements, s.unordered))})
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
	inB := slice.Map(slice.Filter(g.b, isPaired), func(s *subtree) *subtree { return s.partner })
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
		earlier := slice.Filter(g.a[:s.index], func(other *subtree) bool { return other.Name == s.Name })
		return fmt.Sprintf("%s[%d]", s.Name, len(earlier)+1)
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
	labels = append(labels, slice.Map(items[from:min(from+maxListed, len(items))], label)...)
	if from+maxListed < len(items) {
		labels = append(labels, "…")
	}
	return strings.Join(labels, ", ")
}

// Texts returns the documents that were compared last, so that side by side only what counts looks different:
// as XML without prefixes, an element to a line, and with the unordered ones sorted.
func (c *Comparer) Texts(showsValues, showsNamespaces bool) (a, b string) {
	textOf := func(s *subtree) string {
		if showsValues {
			return strings.TrimPrefix(s.value, Unreadable)
		}
		return s.text
	}
	var write func(s *subtree, indent, outer string) string
	write = func(s *subtree, indent, outer string) string {
		parts, text, from := []string{"\n", indent, "<", s.Name}, textOf(s), 0
		if showsNamespaces && s.namespace != outer {
			parts = append(parts, ` xmlns="`, html.EscapeString(s.namespace), `"`)
		}
		for _, attribute := range s.attributes {
			parts = append(parts, " ", attribute.Name[1:], `="`, html.EscapeString(textOf(attribute)), `"`)
		}
		parts = append(parts, ">")
		for _, child := range s.elements {
			to := min(child.offset, len(text))
			parts, from = append(parts, textEscapes.Replace(text[from:to]), write(child, indent+"  ", s.namespace)), to
		}
		var unordered []string // each after its row, which gives the order
		for _, child := range s.unordered {
			unordered = append(unordered, child.Name+" "+child.row+"\x00"+write(child, indent+"  ", s.namespace))
		}
		for _, child := range slices.Sorted(slices.Values(unordered)) {
			parts = append(parts, child[strings.IndexByte(child, 0)+1:])
		}
		if parts = append(parts, textEscapes.Replace(text[from:])); s.hasElements() {
			parts = append(parts, "\n", indent)
		}
		return strings.Join(append(parts, "</", s.Name, ">"), "")
	}
	return write(c.a, "", "")[1:] + "\n", write(c.b, "", "")[1:] + "\n"
}

var textEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", "]]>", "]]&gt;", "\r", "&#13;")
