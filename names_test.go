package idocdb_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/idocdb/compare"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

// matcherKnowsVersions switches on the cases in which a prefixed entry has namesakes, and comes in another listed version.
const matcherKnowsVersions = false

// A namesake is an element F or an attribute f of a document.
type namesake struct {
	name, declaration string
	namespace         string // "?" if its prefix is not declared
}

func (n namesake) isAttribute() bool { return n.name[0] == '@' }

// A namesCase is a mapping and a document, whose element D has namesakes in it.
type namesCase struct {
	versions                           []string // the mapping's namespace
	isAware, isExtensible, unqualified bool
	entries                            []string

	own                   string // the namespace of D
	isPrefixed, isWrapped bool
	namesakes             []namesake
}

var entryNamespaces = map[string]string{"x": "urn:x", "y": "urn:y", "v": "urn:v1"}

func drawNamesCase(t *rapid.T) namesCase {
	c := namesCase{
		versions: rapid.SampledFrom([][]string{nil, {"urn:v1"}, {"urn:v1", "urn:v2"}}).Draw(t, "versions"),
		isAware:  rapid.Bool().Draw(t, "aware"), isExtensible: rapid.Bool().Draw(t, "extensible"), isWrapped: rapid.Bool().Draw(t, "wrapped"),
		entries: rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"F", "x:F", "y:F", "v:F", "@f", "@x:f"}), 1, 4, rapid.ID).Draw(t, "entries"),
	}
	c.unqualified = c.versions != nil && rapid.Bool().Draw(t, "unqualified")
	roots := c.versions
	if roots == nil {
		roots = []string{"", "urn:v1", "urn:other"}
	}
	c.own = rapid.SampledFrom(roots).Draw(t, "own")
	c.isPrefixed = c.own != "" && rapid.Bool().Draw(t, "prefixed")
	inherited := c.own
	if c.isPrefixed {
		inherited = "" // also where a wrapper's default spreads
	}
	elements := []namesake{
		{"F", "", inherited}, {"F", ` xmlns=""`, ""}, {"F", ` xmlns="urn:x"`, "urn:x"}, {"u:F", "", "?"},
		{"x:F", ` xmlns:x="urn:x"`, "urn:x"}, {"x:F", ` xmlns:x="urn:y"`, "urn:y"}, {"z:F", ` xmlns:z="urn:z"`, "urn:z"},
		{"q:F", ` xmlns:q="urn:v1"`, "urn:v1"}, {"q:F", ` xmlns:q="urn:v2"`, "urn:v2"},
	}
	attributes := []namesake{{"@a:f", ` xmlns:a="urn:x"`, "urn:x"}, {"@x:f", ` xmlns:x="urn:z"`, "urn:z"}, {"@u:f", "", "?"}}
	drawn := slices.Concat(
		rapid.SliceOfN(rapid.Just(namesake{name: "@f"}), 0, 1).Draw(t, "plain"),
		rapid.SliceOfN(rapid.SampledFrom(attributes), 0, 1).Draw(t, "attribute"),
		rapid.SliceOfN(rapid.SampledFrom(elements), 1, 4).Draw(t, "elements"),
	)
	for _, n := range drawn { // a second one for an entry would reject the document
		if entry := c.model(n, c.isExtensible); entry == "" || c.takenBy(entry, c.isExtensible) < 0 {
			c.namesakes = append(c.namesakes, n)
		}
	}
	return c
}

// model returns the entry that a namesake is, or "". It follows docs/mapping.md, and shares no code with the product.
func (c namesCase) model(n namesake, isExtensible bool) string {
	var plain string
	var prefixed []string
	for _, entry := range c.entries {
		switch {
		case (entry[0] == '@') != n.isAttribute():
		case n.isAttribute() && strings.Contains(entry, ":") != strings.Contains(n.name, ":"):
		case strings.Contains(entry, ":"):
			prefixed = append(prefixed, entry)
		default:
			plain = entry
		}
	}
	isVersion := slices.Contains(c.versions, n.namespace)
	for _, entry := range prefixed {
		prefix, _, _ := strings.Cut(strings.TrimPrefix(entry, "@"), ":")
		if entryNamespaces[prefix] == n.namespace || prefix == "v" && isVersion {
			return entry
		}
	}
	byLocalName := n.namespace == "?" || !c.isAware && (!isExtensible || n.isAttribute())
	switch {
	case plain != "" && (byLocalName || n.namespace == "" || n.namespace == c.own || isVersion):
		return plain
	case plain == "" && len(prefixed) == 1 && byLocalName:
		return prefixed[0]
	}
	return ""
}

// takenBy returns the index of the first namesake that is an entry, or -1.
func (c namesCase) takenBy(entry string, isExtensible bool) int {
	return slices.IndexFunc(c.namesakes, func(n namesake) bool { return c.model(n, isExtensible) == entry })
}

// textOf returns the text of the namesake with an index. Each has another length.
func textOf(i int) string {
	if i < 0 {
		return ""
	}
	return strings.Repeat("0", 6+i) + fmt.Sprint(i+1)
}

// message writes the document. The namesake with the index odd gets one more zero, and so keeps its value as a number.
func (c namesCase) message(odd int) record.Inputs {
	prefix, attributes, content := "", fmt.Sprintf(" xmlns=%q", c.own), ""
	if c.isPrefixed {
		prefix, attributes = "p:", fmt.Sprintf(" xmlns:p=%q", c.own)
	}
	for i, n := range c.namesakes {
		text := textOf(i)
		if i == odd {
			text = "0" + text
		}
		if n.isAttribute() {
			attributes += fmt.Sprintf("%s %s=%q", n.declaration, n.name[1:], text)
		} else {
			content += fmt.Sprintf("<%s%s>%s</%[1]s>", n.name, n.declaration, text)
		}
	}
	text := fmt.Sprintf("<%sD%s>%s<%[1]sE/></%[1]sD>", prefix, attributes, content)
	if c.isWrapped {
		text = fmt.Sprintf("<Envelope xmlns=%q><Body>%s</Body></Envelope>", xmlscan.SOAP11, text)
	}
	return inbound.Bytes("d.xml", []byte(text))
}

// mapping returns that of D, with a format for each entry. If the document is /D/E, the entries are ../ paths.
func (c namesCase) mapping(t *testing.T, document string, key []string, format func(entry string) string) *metadata.Mapping {
	t.Helper()
	spec := metadata.Spec{Name: "m", Document: document, NamespaceAware: c.isAware, Unqualified: c.unqualified, Namespaces: entryNamespaces, Key: key}
	if c.versions != nil {
		spec.Namespace, spec.OtherNamespaces = c.versions[0], c.versions[1:]
	}
	spec.Root.Extensible = c.isExtensible
	for i, entry := range c.entries {
		if column := fmt.Sprint("c", i); document == "/D" {
			spec.Root.Children = append(spec.Root.Children, &metadata.ElementSpec{Name: entry, Column: column, Format: format(entry)})
		} else {
			spec.Root.Derive = append(spec.Root.Derive, metadata.DeriveSpec{Name: column, Parts: []string{"../" + entry}})
		}
	}
	m, err := metadata.Parse("m.yaml", []byte(spec.YAML()), metadata.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func always(format string) func(string) string { return func(string) string { return format } }

// decode reads the only document of the inputs, and also returns the texts that its tree has for each entry.
func decode(t *testing.T, m *metadata.Mapping, inputs record.Inputs) (a *record.Arrival, inTree map[string]string) {
	t.Helper()
	var coder codec.Coder
	var matcher codec.Matcher
	inTree = map[string]string{}
	for input := range inputs {
		message, err := codec.NewSet([]*metadata.Mapping{m}).Open(input)
		if err != nil || message.Problem != nil {
			t.Fatal(err, message)
		}
		for raw := range message.RawDocuments() {
			a = coder.Decode(message.Message, message.Style, raw)
			root, err := coder.Tree(message.Style, raw)
			if err != nil || a.Problem != nil {
				t.Fatal(err, a.Problem)
			}
			for _, child := range root.Children {
				if e := matcher.Child(m.Root, root, child); e != nil {
					inTree[e.Name] += child.Text
				}
			}
		}
	}
	return a, inTree
}

func TestEveryReaderChoosesTheSameElement(t *testing.T) {
	t.Parallel()
	seeds := 1000
	if testing.Short() {
		seeds = 100
	}
	cases := rapid.Custom(drawNamesCase)
	for seed := range seeds {
		c := cases.Example(seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if !matcherKnowsVersions && len(c.versions) > 1 && slices.Contains(c.entries, "v:F") {
				t.Skip("the matcher prefers a namesake to the entry for another version")
			}
			for i, entry := range c.entries {
				for reader, got := range c.choices(t, i) {
					want := textOf(c.takenBy(entry, c.isExtensible))
					if reader == "../" {
						want = textOf(c.enclosingField(entry))
					}
					if got != want {
						t.Errorf("%s takes %q for %s, want %q\n%+v", reader, got, entry, want, c)
					}
				}
			}
		})
	}
}

// enclosingField is takenBy for a ../ path. One without a prefix also takes a namesake that no other path names.
func (c namesCase) enclosingField(entry string) int {
	if i := c.takenBy(entry, false); i >= 0 || strings.Contains(entry, ":") {
		return i
	}
	return slices.IndexFunc(c.namesakes, func(n namesake) bool { return n.isAttribute() == (entry[0] == '@') && c.model(n, false) == "" })
}

// choices returns the text that each reader takes for the entry with an index.
func (c namesCase) choices(t *testing.T, index int) map[string]string {
	entry, message := c.entries[index], c.message(-1)
	a, inTree := decode(t, c.mapping(t, "/D", []string{entry}, always("text")), message)
	inner, _ := decode(t, c.mapping(t, "/D/E", nil, nil), message)
	return map[string]string{
		"loading": a.Field(entry).Text, "the key": strings.Join(a.Key, ""), "the tree": inTree[entry],
		"../": inner.Rows[0].Values[index].Text, "tune": c.tuned(t, entry), "diff": c.compared(t, entry),
	}
}

// tuned returns the text to whose length tuning pads an integer.
func (c namesCase) tuned(t *testing.T, entry string) (text string) {
	tuning, err := tune.Tune(t.Context(), []*metadata.Mapping{c.mapping(t, "/D", nil, always("integer"))}, c.message(-1), tune.Options{})
	if err != nil {
		t.Fatalf("%v\n%+v", err, c)
	}
	for i := range c.namesakes {
		if tuning.Mappings[0].Result.Find(entry).Column.FormatText == fmt.Sprintf("leading_zeros(%d)", len(textOf(i))) {
			text = textOf(i)
		}
	}
	return text
}

// compared returns the texts that diff reads with the entry's format: one more zero makes no difference there.
func (c namesCase) compared(t *testing.T, entry string) (texts string) {
	m := c.mapping(t, "/D", nil, func(other string) string { return cmp.Or(map[string]string{entry: "integer"}[other], "text") })
	for i := range c.namesakes {
		options := compare.Options{Rules: compare.Rules{Typed: true}, Mappings: []*metadata.Mapping{m}}
		report, err := compare.Run(t.Context(), compare.Side{Inputs: c.message(-1)}, compare.Side{Inputs: c.message(i)}, options)
		if err != nil {
			t.Fatal(err)
		}
		if report.Equal == 1 {
			texts += textOf(i)
		}
	}
	return texts
}
