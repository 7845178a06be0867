package tune_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/tune"
)

func TestAnOversizedSampleIsDivided(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it reads a sample of 70 MB")
	}
	entry := func(name string, count int) string {
		return strings.Repeat(fmt.Sprintf("<%s><Text>%s</Text></%[1]s>", name, strings.Repeat("x", 10_000)), count)
	}
	huge := `<Audit xmlns="urn:a"><Head><Year>2026</Year><Tag>a</Tag><Tag>b</Tag></Head><Masters>` + entry("Customer", 200) + "</Masters>" +
		"<Journal><Id>1</Id>" + entry("Posting", 6800) + "</Journal><Journal><Id>2</Id>" + entry("Posting", 1) + "</Journal></Audit>"
	inference := inferAsIs(t, `<Audit xmlns="urn:a"><Journal>`+entry("Posting", 1)+"</Journal></Audit>", huge, `<Audit xmlns="urn:a"/>`)
	var got []string
	for _, m := range inference.Mappings {
		got = append(got, fmt.Sprint(m.Document, " ", m.Namespace, " ", inference.Documents[m.Name], " ", m.Spec().Root.Derive))
	}
	want := "/Audit/Masters/Customer urn:a 200 [{audit_head_year [../../Head/Year]}]\n" +
		"/Audit/Journal/Posting urn:a 6802 [{journal_id [../Id]} {audit_head_year [../../Head/Year]}]"
	if got := strings.Join(got, "\n"); got != want || len(inference.Problems) != 1 {
		t.Errorf("got\n%s\nwant\n%s\nwith %v", got, want, inference.Problems)
	}
}

func TestASchemaDescribesEntriesToo(t *testing.T) {
	t.Parallel()
	entries := holding("Entry*", sequence(declared("Fee*", "decimal")))
	schema := schemaOf(sequence(holding("Sheet+", sequence(declared("Total", "decimal"), declared("Sum*", "decimal"), entries))), "")
	const sample = "<d><Sheet><Total>2</Total><Sum>1</Sum><Entry><Fee>1</Fee></Entry></Sheet></d>"
	const want = "document(sheet_total) fee(fee) decimal [{sheet_total [../Total | decimal]}]"
	for _, path := range []string{"/d/Sheet/Entry", "Entry", "Sheet/Entry"} {
		for _, inputs := range [][]string{{schema}, {schema, sample}} {
			m := onlyMapping(t, inferWith(t, tune.Options{Documents: []string{path}}, inputs...))
			if got := fmt.Sprint(outline(m), " ", formatOf(m.Find("Fee")), " ", m.Spec().Root.Derive); got != want {
				t.Errorf("%s from %d inputs: %s", path, len(inputs), got)
			}
		}
	}
}

func TestEntriesOfOneNameAtTwoPaths(t *testing.T) {
	t.Parallel()
	entries := sequence(holding("Entry*", sequence(declared("Fee", "decimal"))))
	schema := schemaOf(sequence(holding("In", entries), holding("Out", entries)), "")
	if inference := inferWith(t, tune.Options{Documents: []string{"/d/In/Entry", "/d/Out/Entry"}}, schema); len(inference.Mappings) != 2 {
		t.Errorf("got %d mappings, with %v", len(inference.Mappings), inference.Problems)
	}
}
