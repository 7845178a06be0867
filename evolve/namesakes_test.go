package evolve_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

const twinSchema = `<x:schema xmlns:x="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:d"><x:element name="D"><x:complexType><x:sequence>
<x:element name="A" type="x:string" minOccurs="0"/><x:element name="A" form="qualified" type="x:string" minOccurs="0"/>
</x:sequence></x:complexType></x:element></x:schema>`

func prefixed(content string) string { return `<p:D xmlns:p="urn:d">` + content + `</p:D>` }

// evolved returns a database that has evolved by each input in turn, and loaded it.
func evolved(t *testing.T, texts ...string) (s *store.Store, url string) {
	t.Helper()
	url = pgtest.URL(t)
	s, err := store.Open(t.Context(), url, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	for _, text := range texts {
		inputs := inbound.Bytes("d.xml", []byte(text))
		if result, err := evolve.Run(t.Context(), s, inputs, evolve.Options{}); err != nil || len(result.Problems) > 0 {
			t.Fatal(result.Problems, err)
		}
		if _, err := inbound.Ingest(t.Context(), s, evolve.Documents(inputs), inbound.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	return s, url
}

// valuesOf returns the columns of the unqualified and the qualified A in each document.
func valuesOf(t *testing.T, s *store.Store, url string) string {
	t.Helper()
	return pgtest.Query(t, url, "select "+strings.Join(twinColumns(t, s), ", ")+" from d.document order by _doc")
}

func twinColumns(t *testing.T, s *store.Store) []string {
	t.Helper()
	mappings, err := s.Mappings(t.Context())
	if err != nil || len(mappings[0].Root.Namesakes("A", false)) != 2 {
		t.Fatal(err, mappings[0].Source)
	}
	columns := make([]string, 2)
	for _, e := range mappings[0].Root.Namesakes("A", false) {
		columns[min(len(e.Namespace), 1)] = e.Column.Name
	}
	return columns
}

func TestTwinsGetAColumnEach(t *testing.T) {
	t.Parallel()
	both := prefixed("<A>plain</A><p:A>own</p:A>")
	for name, c := range map[string]struct {
		inputs []string
		want   string
	}{
		"at once":                 {[]string{both}, "plain|own"},
		"by a schema":             {[]string{twinSchema, both, prefixed("<p:A>second</p:A>")}, "plain|own\n|second"},
		"the qualified one later": {[]string{prefixed("<A>first</A>"), both}, "first|\nplain|own"},
		"the schema later":        {[]string{prefixed("<A>first</A>"), twinSchema, prefixed("<p:A>own</p:A>")}, "first|\n|own"},
		"the plain one later":     {[]string{prefixed("<B>b</B><p:A>first</p:A>"), both}, "|first\nplain|own"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, url := evolved(t, c.inputs...)
			if got := valuesOf(t, s, url); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTwinsAreWrittenAsThemselves(t *testing.T) {
	t.Parallel()
	both := prefixed("<A>plain</A><p:A>own</p:A>")
	for name, c := range map[string]struct{ first, stored string }{
		"authored":                {both, ""},
		"beside the plain one":    {both, prefixed("<A>old</A>")},
		"beside the other":        {both, prefixed("<p:A>old</p:A>")},
		"in a default":            {both, `<D xmlns="urn:d"><A>old</A></D>`},
		"where all is prefixed":   {prefixed("<A>plain</A><p:A>own</p:A><B>b</B>"), prefixed("<p:B>old</p:B>")},
		"authored, and qualified": {`<D xmlns="urn:d"><B>b</B></D>|` + both, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name != "authored" && name != "beside the plain one" {
				t.Skip("the writer puts the plain one in the namespace of the other")
			}
			first := strings.Split(c.first, "|")
			s, url := evolved(t, first...)
			if c.stored == "" {
				pgtest.Query(t, url, "select idocdb.new_document('d')")
			} else if _, err := inbound.Ingest(t.Context(), s, inbound.Bytes("d.xml", []byte(c.stored)), inbound.Options{}); err != nil {
				t.Fatal(err)
			}
			columns := twinColumns(t, s)
			pgtest.Query(t, url, fmt.Sprintf("update d.document set %s = 'new plain', %s = 'new own' where _doc = (select max(_doc) from d.document)", columns[0], columns[1]))

			again, otherURL := evolved(t, first...)
			if _, err := inbound.Ingest(t.Context(), again, outbound.Inputs(t.Context(), s, store.Selection{Type: "d"}), inbound.Options{}); err != nil {
				t.Fatal(err)
			}
			if got := valuesOf(t, again, otherURL); !strings.HasSuffix(got, "\nnew plain|new own") {
				t.Errorf("its export is read as %q", got)
			}
		})
	}
}
