package diff

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/tree"
)

// seeds returns how many examples each property sees: the same ones on every run.
func seeds() int {
	if testing.Short() {
		return 300
	}
	return 3000
}

// A revision is a tree before and after some edits.
type revision struct {
	a, b *tree.Node
	last finding.Kind // the difference due to the last edit
}

func revisions(edits *rapid.Generator[int]) *rapid.Generator[revision] {
	return rapid.Custom(func(t *rapid.T) revision {
		r := revision{a: drawTree(t, "r", 2)}
		r.b = withOtherMarkup(r.a)
		for range edits.Draw(t, "edits") {
			r.last = edit(t, r.b)
		}
		return r
	})
}

// drawTree draws from few names and texts, since similar siblings are the hard case.
func drawTree(t *rapid.T, name string, depth int) *tree.Node {
	text := rapid.SampledFrom([]string{"", "1", "2"})
	n := &tree.Node{Name: name, Text: text.Draw(t, "text")}
	for _, attribute := range []string{"@x", "@y"}[:rapid.IntRange(0, 2).Draw(t, "attributes")] {
		n.Children = append(n.Children, &tree.Node{Name: attribute, Text: text.Draw(t, "value")})
	}
	for range rapid.IntRange(0, 3*depth).Draw(t, "elements") {
		n.Children = append(n.Children, drawTree(t, rapid.SampledFrom([]string{"a", "b"}).Draw(t, "name"), depth-1))
	}
	return n
}

func firstElement(n *tree.Node) int {
	if i := slices.IndexFunc(n.Children, func(c *tree.Node) bool { return !c.IsAttribute() }); i >= 0 {
		return i
	}
	return len(n.Children)
}

// withOtherMarkup copies n with other markup.
func withOtherMarkup(n *tree.Node) *tree.Node {
	c := &tree.Node{Name: n.Name, Text: n.Text, Prefix: "p"}
	for _, child := range n.Children {
		c.Children = append(c.Children, withOtherMarkup(child))
	}
	slices.Reverse(c.Children[:firstElement(c)])
	return c
}

// content returns everything in n that is not markup, as text.
func content(n *tree.Node) string {
	var children []string
	for _, child := range n.Children {
		children = append(children, content(child))
	}
	slices.Sort(children[:firstElement(n)])
	return fmt.Sprint(n.Name, "=", n.Text, children)
}

// edit makes one edit in or below n, and returns the kind of difference to expect.
// A move may leave the content as it was.
func edit(t *rapid.T, n *tree.Node) finding.Kind {
	first := firstElement(n)
	if first == len(n.Children) {
		n.Text += "1"
		return finding.Changed
	}
	position := rapid.IntRange(first, len(n.Children)-1)
	i, j := position.Draw(t, "i"), position.Draw(t, "j")
	child := n.Children[i]
	switch rapid.IntRange(0, 4).Draw(t, "edit") {
	case 0:
		n.Children = slices.Insert(n.Children, j, withOtherMarkup(child))
		return finding.Added
	case 1:
		n.Children = slices.Delete(n.Children, i, i+1)
		return finding.Missing
	case 2:
		n.Children = slices.Insert(slices.Delete(n.Children, i, i+1), j, child)
		return finding.Order
	}
	return edit(t, child)
}

func TestOneEditIsOneDifference(t *testing.T) {
	t.Parallel()
	for seed := range seeds() {
		r := revisions(rapid.Just(1)).Example(seed)
		a, b := content(r.a), content(r.b)
		if got := compare(r.a, r.b); a != b && (len(got) != 1 || got[0].Kind != r.last) {
			t.Fatalf("seed %d: want one %s, got %q\na: %s\nb: %s", seed, r.last, lines(got), a, b)
		}
	}
}

func TestNoDifferencesMeansEqualContent(t *testing.T) {
	t.Parallel()
	for seed := range seeds() {
		r := revisions(rapid.IntRange(0, 12)).Example(seed)
		a, b := content(r.a), content(r.b)
		if got := compare(r.a, r.b); (len(got) == 0) != (a == b) {
			t.Fatalf("seed %d: got %q\na: %s\nb: %s", seed, lines(got), a, b)
		}
	}
}
