package metadata_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
)

func TestEditChangesOnlyWhatItMust(t *testing.T) {
	t.Parallel()
	type spec = metadata.Spec
	field := func(name string) *metadata.ElementSpec { return &metadata.ElementSpec{Name: name, Format: "text"} }
	add := func(path string, i int, e *metadata.ElementSpec) func(*spec) {
		return func(s *spec) { s.Find(path).Children = slices.Insert(s.Find(path).Children, i, e) }
	}
	segment := &metadata.ElementSpec{Name: "z", Table: "z", Children: []*metadata.ElementSpec{field("@n")}}
	reverse := func(s *spec) { slices.Reverse(s.Root.Children) }
	unfix := func(s *spec) { s.Find("a").Fixed, s.Find("a").Format = formatter.Value{}, "text" }
	declare := func(s *spec) { s.Namespaces = map[string]string{"p": "urn:p", "q": "urn:q"} }

	cases := []struct {
		name, before string
		change       func(*spec)
		after        string
	}{
		{
			"a format", "elements:\n  ä:   integer  # why\n\n  b: 'text'\n",
			func(s *spec) { s.Find("ä").Format = "ITEM_NO" },
			"elements:\n  ä: ITEM_NO  # why\n\n  b: 'text'\n",
		},
		{
			"the short form grows", "elements:\n  a: decimal(scale=2, width=5) # why",
			func(s *spec) { s.Find("a").Irregular = true },
			"elements:\n  a: {format: \"decimal(scale=2, width=5)\", irregular: true} # why",
		},
		{
			"a setting in a block", "elements:\n  a: # head\n    description: |\n      two # no comment\n      lines\n    elements: {b: text}\n",
			func(s *spec) { s.Find("a").Table = "a" },
			"elements:\n  a: # head\n    table: a\n    description: |\n      two # no comment\n      lines\n    elements: {b: text}\n",
		},
		{
			"a setting at the top", "key:\n- a # first\nelements:\n  a: text\n",
			func(s *spec) { s.Root.Irregular = true },
			"key:\n- a # first\nirregular: true\nelements:\n  a: text\n",
		},
		{
			"parameters", "elements:\n  a: remove(\"${C}\") | integer\n  b: {format: ${F}, description: '$${x}'}\n  c: ${F}\n",
			func(s *spec) {
				s.Find("a").Format, s.Find("b").Width, s.Find("c").Width = `remove("-") | decimal`, 8, 8
			},
			"elements:\n  a: remove(\"${C}\") | decimal\n  b: {format: ${F}, width: 8, description: '$${x}'}\n  c: {format: ${F}, width: 8}\n",
		},
		{"a fixed value in a line", "elements:\n  a: {fixed: \"1\"} # why\n", unfix, "elements:\n  a: text # why\n"},
		{"a fixed value in a block", "elements:\n  a:\n    fixed: x # why\n", unfix, "elements:\n  a:\n    format: text # why\n"},
		{
			"a segment, indented by four", "elements:\n    a:\n        elements:\n            b: text # last\n# end\n", add("", 1, segment),
			"elements:\n    a:\n        elements:\n            b: text # last\n    z:\n        table: z\n        elements:\n            \"@n\": text\n# end\n",
		},
		{
			"a list with comments", "key:\n  - a # first\n\n  - b\nelements: {a: text, b: text, c: text}\n",
			func(s *spec) { s.Key = []string{"c", "a"} },
			"key:\n  - c\n  - a # first\nelements: {a: text, b: text, c: text}\n",
		},
		{"the first child", "", add("", 0, field("a")), "elements:\n  a: text\n"},
		{
			"a child of a field without a format", "elements:\n  a: {table: a}\n", add("a", 0, field("@n")),
			"elements:\n  a: {table: a, format: text, elements: {\"@n\": text}}\n",
		},
		{"into braces", "elements: { a: text }\n", add("", 0, segment), "elements: {z: {table: z, elements: {\"@n\": text}}, a: text}\n"},
		{"into empty braces", "elements: {}\n", add("", 0, field("a")), "elements: {a: text}\n"},
		{
			"into braces over several lines", "elements: {\n  a: text, # one\n  b: text # two\n}\n", add("", 2, field("c")),
			"elements:\n  a: text # one\n  b: text # two\n  c: text\n",
		},
		{
			"comments move with their fields", "elements:\n  # one\n  a: text # first\n  # two\n  b:\n    format: date\n", reverse,
			"elements:\n  # two\n  b:\n    format: date\n  # one\n  a: text # first\n",
		},
		{"the first namespaces", "elements: {a: text}\n", declare, "namespaces:\n  p: urn:p\n  q: urn:q\nelements: {a: text}\n"},
		{"another namespace", "namespaces: {q: 'urn:q'}\n", declare, "namespaces: {p: \"urn:p\", q: 'urn:q'}\n"},
	}
	encodings := map[string]func(string) string{
		"LF":   func(text string) string { return text },
		"CRLF": func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":  func(text string) string { return "\uFEFF" + text },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	}
	const top = "# About ${NOTHING}\n---\nname: m\ndocument: /d\n"
	options := metadata.Options{Params: map[string]string{"C": "-", "F": "date"}}
	for _, c := range cases {
		for name, encode := range encodings {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				got, err := metadata.Edit("m.yaml", []byte(encode(top+c.before)), options, func(s *spec) error {
					c.change(s)
					return nil
				})
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(encode(top+c.after), string(got)); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			})
		}
	}
}

func TestSetFormat(t *testing.T) {
	t.Parallel()
	const before = "name: m\ndocument: /d\nelements:\n  a: {elements: {b: text}} # why\n"
	set := func(path, format string) (string, error) {
		text, err := metadata.SetFormat("m.yaml", []byte(before), metadata.Options{}, path, format)
		return string(text), err
	}
	want := strings.Replace(before, "text", `'flag("Y", "N")'`, 1)
	if got, err := set("a/b", ` flag("Y", "N") `); got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, c := range []struct{ path, format, want string }{
		{"a/b", "dat", "did you mean date?"},
		{"a/b", `date("`, "m.yaml:4"},
		{"a/c", "date", `there is no element "a/c"`},
	} {
		if _, err := set(c.path, c.format); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %s: got %v, want %q", c.path, c.format, err, c.want)
		}
	}
}

// commented has an @ wherever a comment can stand at the end of a line, and every other line can have one above it.
const commented = `name: m @
document: /d @
key: [a, @
  s/q] @
namespaces: @
  p: urn:p @
elements: @
  a: text @
  b: {fixed: x} @
  c: @
    text @
  s: @
    table: s @
    qualifier: q @
    values: @
    - A @
    - B @
    definition: [X, Y] @
    description: > @
      folded # text
    elements: { @
      q: text, @
      r: { @
        format: date, @
        width: 8 @
      }, @
      t: {elements: {u: text}} @
    } @
  v: @
    {column: w} @
  x: @
    elements: @
      y: @
        format: integer @
`

func TestEditKeepsEveryComment(t *testing.T) {
	t.Parallel()
	changes := []func(*metadata.Spec){
		func(s *metadata.Spec) { s.Find("a").Irregular = true },
		func(s *metadata.Spec) { s.Find("b").Fixed, s.Find("b").Format = formatter.Value{}, "text" },
		func(s *metadata.Spec) { s.Find("c").Format = "date" },
		func(s *metadata.Spec) { s.Find("c").Width = 3 },
		func(s *metadata.Spec) { s.Find("s").Values = []string{"A", "C", "B"} },
		func(s *metadata.Spec) { s.Find("s").Definitions = []string{"Z", "X", "Y"} },
		func(s *metadata.Spec) { s.Find("s/r").Format = "text" },
		func(s *metadata.Spec) { s.Find("s/t/u").Search = true },
		func(s *metadata.Spec) { s.Find("v").Table = "v" },
		func(s *metadata.Spec) { s.Find("x/y").Invalid = metadata.Keep },
		func(s *metadata.Spec) { s.Key = append(s.Key, "x/y") },
		func(s *metadata.Spec) { s.Namespaces["o"] = "urn:o" },
		func(s *metadata.Spec) { slices.Reverse(s.Root.Children) },
		func(s *metadata.Spec) { slices.Reverse(s.Find("s").Children) },
	}
	notes := func(text string) []string {
		return slices.Sorted(slices.Values(regexp.MustCompile(`# note \d+\.`).FindAllString(text, -1)))
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var source string
		for line := range strings.Lines(commented) {
			if strings.Contains(line, "@") && random.IntN(4) == 0 {
				gap := func() string { return strings.Repeat("\n", random.IntN(2)) }
				source += fmt.Sprintf("%s%s# note %d.\n%s", gap(), strings.Repeat(" ", random.IntN(5)), len(source), gap())
			}
			source += strings.Replace(line, " @", []string{"", fmt.Sprintf("  # note %d.", len(source))}[random.IntN(2)], 1)
		}
		edited, err := metadata.Edit("m.yaml", []byte(source), metadata.Options{}, func(s *metadata.Spec) error {
			for _, i := range random.Perm(len(changes))[:3] {
				changes[i](s)
			}
			return nil
		})
		if err != nil || !slices.Equal(notes(source), notes(string(edited))) {
			t.Fatalf("%v\n%s\nbecame\n%s\n%s", err, source, edited, cmp.Diff(notes(source), notes(string(edited))))
		}
	}
}
