package tune_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/idocdb/finding"
	"example.com/idocdb/metadata"
)

// longest is the largest value that PostgreSQL keeps in its row.
const longest = "abcdefghijklmnopqrstuvw"

// fields returns count elements, which have the texts in turn.
func fields(count int, texts ...string) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "<F%d>%s</F%[1]d>", i, texts[i%len(texts)])
	}
	return b.String()
}

func attributes(count int, text string) string {
	return strings.Join(series(`a%d="`+text+`"`, count), " ")
}

// checkFits fails unless PostgreSQL takes the messages, and they come back as they were.
func checkFits(t *testing.T, m *metadata.Mapping, unmapped bool, messages ...string) {
	t.Helper()
	report := runReselect(t, connect(t), m, messages...)
	for _, f := range report.Findings {
		if f.Kind != finding.Unmapped || !unmapped {
			t.Fatalf("reselect finds %+v", f)
		}
	}
	if report.Restored != len(messages) {
		t.Errorf("%d of %d documents come back", report.Restored, len(messages))
	}
}

func TestInferredRowsFitPostgreSQL(t *testing.T) {
	const timestamp = "2026-01-31T08:15:00"
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	for _, c := range []struct {
		name     string
		message  func(text string) string
		tables   int
		unmapped bool
	}{
		{"as wide as a row", func(text string) string { return "<d>" + fields(325, text) + "</d>" }, 1, false},
		{"flat", func(text string) string { return "<d>" + fields(420, text) + "</d>" }, 96, false},
		{"in wrappers", func(text string) string { return "<d><a><b>" + fields(330, text) + "</b></a></d>" }, 6, false},
		{"with padding", func(text string) string {
			return "<d>" + fields(700, text[:min(len(text), 16)], "true", timestamp) + "</d>"
		}, 105, false},
		{"a segment", func(text string) string { return idoc(`<E1A SEGMENT="1">` + fields(340, text) + "</E1A>") }, 17, false},
		{"attributes go last", func(text string) string { return "<d " + attributes(320, text) + ">" + fields(30, text) + "</d>" }, 26, false},
		{"attributes alone", func(text string) string { return "<d><a " + attributes(420, text) + "/></d>" }, 1, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			inference := inferAsIs(t, c.message("x"))
			m := inference.Mappings[0]
			if len(m.Tables) != c.tables || c.unmapped != (len(inference.Warnings) > 0) {
				t.Errorf("got %d tables, want %d; the warnings are %v", len(m.Tables), c.tables, inference.Warnings)
			}
			checkFits(t, m, c.unmapped, c.message(longest), c.message(strings.Repeat("x", 900)), c.message(strings.Repeat(longest, 9)))
		})
	}
}

func TestFieldsBeyondTheLastTableStayUnmapped(t *testing.T) {
	inference := inferAsIs(t, "<d>"+fields(1400, "x")+"</d>")
	if m := inference.Mappings[0]; len(m.Tables) != metadata.MaxTables || len(m.Root.Children) != 325+999 || len(inference.Warnings) != 1 {
		t.Errorf("got %d tables for %d fields, and the warnings %v", len(m.Tables), len(m.Root.Children), inference.Warnings)
	}
}

func TestDefinedRowsFitPostgreSQL(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	var definition []string
	for i := range 800 {
		definition = append(definition, fmt.Sprintf("F%d/%d", i, []int{1, 1, 1, 20}[i%4]))
	}
	m := inferDefined(t, exportWith(strings.Join(definition, " ")))
	checkFits(t, m, false, idoc(`<E1A SEGMENT="1">`+fields(800, "𝄞", "𝄞", "𝄞", "ääa"+longest[:17])+"</E1A>"))
}

func TestTunedRowsFitPostgreSQL(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	mapped := func(count int, format string) string {
		var b strings.Builder
		for i := range count {
			fmt.Fprintf(&b, "  F%d: %s\n", i, format)
		}
		return mappingTop + "elements:\n" + b.String()
	}
	for _, c := range []struct {
		name, before string
		sample       string
		tables       int
	}{
		{"new fields", mapped(300, "text"), fields(350, "x"), 26},
		{"wider types", mapped(350, "date"), fields(350, "x"), 26},
		{"the samples do not fit", mapped(350, "text"), fields(350, longest), 26},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := tuneOnce(t, parseMapping(t, c.before), "<d>"+c.sample+"</d>").Mappings[0].Result
			if len(m.Tables) != c.tables {
				t.Errorf("got %d tables, want %d", len(m.Tables), c.tables)
			}
			checkFits(t, m, false, "<d>"+fields(350, longest)+"</d>")
		})
	}

	t.Run("columns that fit their samples stay", func(t *testing.T) {
		var got []string
		for _, c := range tuneOnce(t, parseMapping(t, mapped(400, "text")), "<d>"+fields(401, "x")+"</d>").Mappings[0].Changes {
			got = append(got, c.Entry)
		}
		if want := []string{"F400: {table: f400, format: text}"}; !slices.Equal(got, want) {
			t.Errorf("the changes are %q, want %q", got, want)
		}
	})
}
