package diff

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/tree"
)

// segments turns "1:a 2:b" into <s><k>1</k><v>a</v></s><s><k>2</k><v>b</v></s>.
func segments(list string) string {
	var text strings.Builder
	for item := range strings.FieldsSeq(list) {
		key, value, _ := strings.Cut(item, ":")
		fmt.Fprintf(&text, "<s><k>%s</k><v>%s</v></s>", key, value)
	}
	return text.String()
}

func leaves(list string) string {
	return "<v>" + strings.ReplaceAll(list, " ", "</v><v>") + "</v>"
}

func compare(a, b *tree.Node) []Located { return new(Comparer).Compare(nil, nil, a, b) }

func lines(differences []Located) []string {
	var all []string
	for _, d := range differences {
		all = append(all, fmt.Sprintf("%s %s [%s|%s]", d.Kind, d.Path, d.Inbound, d.Outbound))
	}
	return all
}

func TestCompare(t *testing.T) {
	for _, tc := range []struct {
		name, a, b string
		want       []string
	}{
		{"markup", `<p:a xmlns:p="u" x="1" y='2'>&#65;</p:a> <b></b>`, `<a xmlns="u" y="2" x="1"><![CDATA[A]]></a><!----><b/>`, nil},
		{"attributes of one local name", `<a p:x="1" q:x="2"/>`, `<a q:x="2" p:x="1"/>`, nil},
		{"text", `<a><b>1</b></a>`, `<a><b>01</b></a>`, []string{"changed a/b [1|01]"}},
		{"blank value", `<a x=""> </a>`, `<a x=""/>`, []string{"changed a [ |]"}},
		{"indentation of an emptied element", `<a> <b>1</b> </a>`, `<a> </a>`, []string{"missing a/b [1|]"}},
		{"attributes", `<a x="1" y="2"/>`, `<a z="3" x="0"/>`, []string{"changed a/@x [1|0]", "missing a/@y [2|]", "added a/@z [|3]"}},
		{
			"a subtree is summarised", `<a><b>` + strings.Repeat("ä", 30) + `</b><c/><d>1</d><e/><f/></a>`, ``,
			[]string{"missing a [b=" + strings.Repeat("ä", 24) + "…, c, d=1, e, …|]"},
		},
		{"moved", `<a/><b/><c/><d/><e/><f/>`, `<a/><b/><d/><e/><f/><c/>`, []string{"order . […, b, c, d, e, …|…, b, d, e, f, …]"}},
		{"moved and edited", `<a>1</a><b/>`, `<b/><a>2</a>`, []string{"order . [a, b|b, a]", "changed a [1|2]"}},
		{"swapped", segments("1:a 2:b"), segments("2:b 1:a"), []string{"order . [s[1], s[2]|s[2], s[1]]"}},
		{"swapped and edited", segments("1:a 2:b"), segments("2:B 1:a"), []string{"order . [s[1], s[2]|s[2], s[1]]", "changed s/v [b|B]"}},
		{
			"deleted among edited", segments("1:a 2:b 3:c"), segments("1:A 3:C"),
			[]string{"changed s/v [a|A]", "missing s [k=2, v=b|]", "changed s/v [c|C]"},
		},
		{
			"inserted among edited, without a key", segments("1:a 1:a"), segments("2:b 1:A 1:A"),
			[]string{"changed s/v [a|A]", "changed s/v [a|A]", "added s [|k=2, v=b]"},
		},
		{"shifted", leaves("1 2 3"), leaves("2 3 4"), []string{"missing v [1|]", "added v [|4]"}},
		{"reformatted like a neighbour", leaves("1 01 2"), leaves("01 01 02"), []string{"changed v [1|01]", "changed v [2|02]"}},
		{
			"renumbered", segments("1:a 2:b"), segments("2:a 3:b"),
			[]string{"changed s/k [1|2]", "changed s/k [2|3]"},
		},
		{
			"one of two equals deleted", `<x/><a>1</a><x/><b>1</b>`, `<a>2</a><x/><b>2</b>`,
			[]string{"missing x [|]", "changed a [1|2]", "changed b [1|2]"},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got := lines(compare(parse(t, "<r>"+tc.a+"</r>"), parse(t, "<r>"+tc.b+"</r>")))
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestCompareLocates(t *testing.T) {
	a, b := parse(t, "<r>\n<s>\n<x>1</x></s></r>"), parse(t, "<q><s><y>2</y></s></q>")
	x, y := []*tree.Node{a, a.Children[0], a.Children[0].Children[0]}, []*tree.Node{b, b.Children[0], b.Children[0].Children[0]}
	want := []Located{
		{finding.Finding{Path: ".", Kind: finding.Changed, Count: 1, Inbound: "r", Outbound: "q", Line: 1}, x[:1], y[:1]},
		{finding.Finding{Path: "s/x", Kind: finding.Missing, Count: 1, Inbound: "1", Line: 3}, x, y[:2]},
		{finding.Finding{Path: "s/y", Kind: finding.Added, Count: 1, Outbound: "2", Line: 2}, y, y},
	}
	if got := compare(a, b); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// reformatted returns n segments with so many distinct keys, and the same with
// every value reformatted and the middle segment gone.
func reformatted(n, keys int) (a, b string) {
	var listA, listB strings.Builder
	for i := range n {
		fmt.Fprintf(&listA, "%d:1 ", i%keys)
		if i != n/2 {
			fmt.Fprintf(&listB, "%d:01 ", i%keys)
		}
	}
	return "<r>" + segments(listA.String()) + "</r>", "<r>" + segments(listB.String()) + "</r>"
}

func TestCompareManySiblings(t *testing.T) {
	const n = 5000
	for _, keys := range []int{n, 7, 1} {
		a, b := reformatted(n, keys)
		counts := map[string]int{}
		for _, d := range compare(parse(t, a), parse(t, b)) {
			counts[string(d.Kind)+" "+d.Path]++
		}
		if diff := cmp.Diff(map[string]int{"changed s/v": n - 1, "missing s": 1}, counts); diff != "" {
			t.Errorf("%d keys (-want +got):\n%s", keys, diff)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, n := range []int{5000, 50000} {
		for _, keys := range []int{n, 7} {
			b.Run(fmt.Sprintf("siblings=%d/keys=%d", n, keys), func(b *testing.B) {
				textA, textB := reformatted(n, keys)
				x, y := parse(b, textA), parse(b, textB)
				for b.Loop() {
					compare(x, y)
				}
			})
		}
	}
}
