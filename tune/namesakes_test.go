package tune_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/tune"
)

// loaded lists the values of a message's only document by the paths that they come from.
func loaded(t *testing.T, m *metadata.Mapping, text string) string {
	t.Helper()
	var values []string
	for input := range inputsOf(text) {
		message, err := codec.NewSet([]*metadata.Mapping{m}).Open(input)
		if err != nil || message.Problem != nil {
			t.Fatalf("Open: %+v, %v", message, err)
		}
		for raw := range message.RawDocuments() {
			a := new(codec.Coder).Decode(message.Message, message.Style, raw)
			if a.Problem != nil {
				t.Fatalf("rejected: %v\n%s", a.Problem, m.Source)
			}
			for _, row := range a.Rows {
				for i, column := range m.Tables[row.Table].Columns {
					source := column.Element
					if source == nil {
						source = column.Parts[0].Source
					}
					values = append(values, source.Path+"="+row.Values[i].Text)
				}
			}
		}
	}
	return strings.Join(values, " ")
}

func TestNamesakesInAHeaderGetTheirOwnValues(t *testing.T) {
	t.Parallel()
	const start = `<S xmlns="urn:s" xmlns:x="urn:x">`
	for name, c := range map[string]struct{ sample, want string }{
		"a foreign one":     {start + `<x:A>x</x:A><A>own</A><E/></S>`, "../x:A=x ../A=own"},
		"no namesake":       {start + `<x:A>x</x:A><E/></S>`, "../A=x"},
		"steps on the way":  {start + `<x:H><A>x</A></x:H><H><A>own</A></H><E/></S>`, "../x:H/A=x ../H/A=own"},
		"attributes":        {start + `<H xml:lang="de" x:lang="x" lang="own"/><E/></S>`, "../H/@xml:lang=de ../H/@x:lang=x ../H/@lang=own"},
		"twins":             {start + `<A>own</A><A xmlns="">none</A><E/></S>`, "../ns:A=own ../A=none"},
		"a foreign parent":  {start + `<x:P><x:A>x</x:A><A>own</A><E/></x:P></S>`, "../x:A=x ../ns:A=own"},
		"beside the parent": {start + `<x:P><A>x</A></x:P><P><A>own</A><E/></P></S>`, "../A=own ../../x:P/A=x"},
	} {
		m := onlyMapping(t, inferWith(t, tune.Options{Documents: []string{"E"}}, c.sample))
		if got := loaded(t, m, c.sample); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTwinsGetAnEntryEach(t *testing.T) {
	t.Parallel()
	document := func(content string) string { return `<p:d xmlns:p="urn:d">` + content + `</p:d>` }
	schema := strings.Replace(schemaOf(sequence(declared("A?", "string"), `<x:element name="A" form="qualified" type="x:int" minOccurs="0"/>`), ""),
		`xmlns:o="urn:o"`, `xmlns:p="urn:d" targetNamespace="urn:d"`, 1)
	plain, own, both := document("<A>a</A>"), document("<p:A>1</p:A>"), document("<A>a</A><p:A>1</p:A>")
	const aware = mappingTop + "namespace: urn:d\nunqualified: true\nnamespace_aware: true\nelements: {A: text}\n"
	for name, c := range map[string]struct {
		mapping string // to tune; without one, it is inferred
		inputs  []string
	}{
		"a schema":                        {"", []string{schema}},
		"a schema and one of them":        {"", []string{schema, own}},
		"a schema and each alone":         {"", []string{plain, own, schema}},
		"a sample":                        {"", []string{both}},
		"first alone":                     {"", []string{own, plain, both}},
		"tuned by a sample":               {aware, []string{own, both}},
		"tuned by a schema":               {aware, []string{schema}},
		"a mapping that goes by the name": {strings.Replace(aware, "namespace_aware: true\n", "", 1), []string{schema}},
	} {
		t.Run(name, func(t *testing.T) {
			var m *metadata.Mapping
			if c.mapping == "" {
				m = onlyMapping(t, inferAsIs(t, c.inputs...))
			} else {
				m = tuneOnce(t, parseMapping(t, c.mapping), c.inputs...).Mappings[0].Result
			}
			if got := loaded(t, m, both); got != "A=a p:A=1" || len(m.Tables) != 1 {
				t.Errorf("got %s from\n%s", got, m.Source)
			}
			checkTakes(t, m, both)
		})
	}
	if got := outline(infer(t, plain, own).Mappings[0]); got != "document(a)" {
		t.Errorf("senders that differ in the form of a name get %s", got)
	}
	// Each twin's format comes from its own texts, also those before the first sample with both.
	infer(t, document("<p:A>word</p:A>"), document("<A>1.50</A>"), document("<A>2.50</A><p:A>3.50</p:A>"))
}

func TestTuningTakesAWrappersDefaultNamespaceAsNone(t *testing.T) {
	t.Parallel()
	const bare = `<p:d xmlns:p="urn:d"><A>a</A><B>b</B></p:d>`
	m := infer(t, strings.Replace(bare, "<B>b</B>", "", 1)).Mappings[0]
	m = tuneOnce(t, m, fmt.Sprintf("<Envelope xmlns=%q><Body>%s</Body></Envelope>", xmlscan.SOAP11, bare)).Mappings[0].Result
	if got := loaded(t, m, bare); got != "A=a B=b" {
		t.Errorf("got %s from\n%s", got, m.Source)
	}
}

func TestAnAttributeWithAnUndeclaredPrefixIsNotItsNamesake(t *testing.T) {
	t.Parallel()
	m := parseMapping(t, mappingTop+`elements: {"@n": integer}`)
	for _, c := range tuneAsIs(t, m, `<d u:n="word" n="1"/>`).Mappings[0].Changes {
		t.Errorf("%s changes: %s", c.Path, c.Reason)
	}
}
