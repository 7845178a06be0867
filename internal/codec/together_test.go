package codec_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// togetherMapping has the features that each change how an element is read, so that they meet in one document.
const togetherMapping = `
name: d
document: /D
namespaces: {xsi: "http://www.w3.org/2001/XMLSchema-instance", p: "urn:p"}
elements:
  A: {format: text, default: x, elements: {"@k": {column: a_k, default: "1"}}}
  p:A: {column: p_a, format: integer, invalid: keep, default: "1"}
  M: {format: text, mixed: true, elements: {A: {column: m_a}, "@xsi:nil": {column: m_nil}}}
  N: {format: 'decimal(null="")', invalid: keep, elements: {"@k": {column: n_k}}}
  Q[@k=1]: {column: q1, format: text, default: x}
  Q[@k=x]: {table: qx, format: text}
  Q: {table: q, format: text, elements: {"@k": text}}
  R[A=1]: {elements: {N: {column: r_n, format: integer, invalid: keep}, M: {column: r_m, mixed: true}}}
  R[A=x]: {table: r, elements: {"@k": {default: "1"}, N: {format: integer, invalid: keep, volatile: true}}}
  E: {extensible: true, elements: {A: {column: e_a}, p:N: {column: e_n}, "@k": {fixed: "1"}}}
`

func randomElement(r *rand.Rand, name string, depth int) string {
	oneOf := func(options ...string) string { return options[r.IntN(len(options))] }
	var content strings.Builder
	for range r.IntN(4 - depth) {
		if r.IntN(2+depth) < 2 && depth < 2 || depth == 0 {
			content.WriteString(oneOf("", "", "", "\n ") + randomElement(r, oneOf("A", "A", "p:A", "M", "N", "p:N", "Q", "R", "E", "Z"), depth+1))
		} else {
			content.WriteString(oneOf("1", "1", "x", " ", "01", "&#49;", "<!--c-->", "<![CDATA[]]>"))
		}
	}
	tag := name + oneOf("", "", ` k="1"`, ` k="x"`, ` k=""`) + oneOf("", "", "", "", "", "", ` xsi:nil="true"`, ` xmlns="urn:p"`)
	if depth == 0 {
		tag = name + ` xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:p="urn:p"`
	}
	if content.Len() == 0 && r.IntN(2) == 0 {
		return "<" + tag + "/>"
	}
	return "<" + tag + ">" + content.String() + "</" + name + ">"
}

func TestFeaturesWorkTogether(t *testing.T) {
	t.Parallel()
	set, r := newSet(t, togetherMapping), rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := randomElement(r, "D", 0)
		l := load(t, set, text)
		if problem := l.problem(); problem != nil && problem.Reason == record.Repeated {
			continue
		}
		if got := l.export(); got != text {
			t.Fatalf("%s is exported as %s", text, got)
		}
		a := l.arrivals[0]
		converter := codec.NewConverter(metadata.Compare(a.Mapping, a.Mapping), false)
		if c := converter.Convert(l.message.Style, codec.Place{}, &a.Document, a.Content); c.Problem != nil || len(c.Changed) > 0 {
			t.Fatalf("%s: converting it to the same mapping changes %d rows: %v", text, len(c.Changed), c.Problem)
		}
		name := []string{"a", "a_k", "p_a", "m", "n", "n_k", "q1", "r_n", "r_m", "e_n"}[r.IntN(10)]
		*l.column(name) = value("7")
		edited, err := new(codec.Coder).Encode(nil, l.message.Style, &a.Document)
		if err == nil && *load(t, set, string(edited)).column(name) != value("7") {
			t.Fatalf("%s with %s set to 7 is exported as %s, which does not have that value", text, name, edited)
		}
	}
}

// Each difference of a comparison is resolved with a new Matcher.
func TestAnAbsentVariantIsNotSearchedForEachSibling(t *testing.T) {
	t.Parallel()
	m, err := metadata.Parse("mapping.yaml", []byte(togetherMapping), metadata.Options{})
	check(t, err)
	root := &tree.Node{Name: "D"}
	for range 100_000 {
		root.Children = append(root.Children, &tree.Node{Name: "Q", Children: []*tree.Node{{Name: "@k", Text: "2"}}})
	}
	start := time.Now()
	for i, child := range root.Children {
		if e := new(codec.Matcher).Child(m.Root, root, child); e != m.Find("Q") || time.Since(start) > 15*time.Second {
			t.Fatalf("child %d is %s, after %v", i, e.Name, time.Since(start))
		}
	}
}
