package tune_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

const mappingTop = "name: m\ndocument: /d\n"

func parseMapping(t *testing.T, text string) *metadata.Mapping {
	t.Helper()
	m, err := metadata.Parse("m.yaml", []byte(text), metadata.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

func tuneAsIs(t *testing.T, m *metadata.Mapping, messages ...string) *tune.Tuning {
	t.Helper()
	tuning, err := tune.Tune(t.Context(), []*metadata.Mapping{m}, inputsOf(messages...), tune.Options{})
	if err != nil {
		t.Fatalf("Tune: %v\n%s\n%s", err, m.Source, strings.Join(messages, "\n"))
	}
	return tuning
}

// tuneOnce tunes a mapping by sound messages, and fails unless once is enough.
func tuneOnce(t *testing.T, m *metadata.Mapping, messages ...string) *tune.Tuning {
	t.Helper()
	tuning := tuneAsIs(t, m, messages...)
	result := tuning.Mappings[0].Result
	if slices.ContainsFunc(tuning.Problems, func(p *record.Problem) bool { return !isOddNumber(result, p) }) {
		t.Fatalf("problems: %v\n%s\n%s", tuning.Problems, result.Source, strings.Join(messages, "\n"))
	}
	for _, c := range tuneAsIs(t, result, messages...).Mappings[0].Changes {
		t.Fatalf("tuning again changes %s to %s: %s\n%s\n%s", c.Path, c.Entry, c.Reason, result.Source, strings.Join(messages, "\n"))
	}
	return tuning
}

func TestTuningAField(t *testing.T) {
	t.Parallel()
	const top = mappingTop + `formatters:
  AMOUNT: decimal(scale=2, sign="trailing")
  NO_DATA: integer(null="/")
  TIGHT: strip_blanks | integer
  US: date("MM/DD/YYYY")
elements:
  row:
    table: line
    elements:
      OTHER: text
      F: `
	for _, c := range []struct{ name, entry, texts, want string }{
		{"it fits", "decimal(scale=1)", "1.5|2.25", "decimal(scale=1)"},
		{"irregular stays", "{format: integer, irregular: true}", "000010", "{format: integer, irregular: true}"},
		{"padding", "integer", "000010|000020", "ITEM_NO"},
		{"no padding", "ITEM_NO", "10", "integer"},
		{"the simplest", "decimal", "5.0-|0.0", `decimal(sign="trailing")`},
		{"the author's arguments stay", "decimal(scale=1)", "5.0-", `decimal(scale=1, sign="trailing")`},
		{"a name of the mapping is not borrowed", "decimal", "5.25-", `decimal(sign="trailing")`},
		{"text steps stay", "strip_blanks | integer", "00 10", "strip_blanks | LINE_NO"},
		{"text steps inside a name stay", "TIGHT", "00 10", "strip_blanks | LINE_NO"},
		{"no cut is proposed", "LINE_NO", "1 0", "text"},
		{"the best fit", "integer", "10|000020|000030", "{format: ITEM_NO, irregular: true}"},
		{"hopeless", "integer", "1|+2", "{format: integer, irregular: true}"},
		{"a text for NULL", `date("DD-MM-YYYY")`, "31-01-2026|", `date("DD-MM-YYYY", null="")`},
		{"a text for NULL that is absent", `date(null="00000000")`, "20260131|" + absent, "date"},
		{"another layout", "date", "2026-01-31", `date("iso")`},
		{"a value keeps its meaning", `date("DD/MM/YYYY")`, "01/02/2026|01/31/2026", "text"},
		{"a notation keeps its meaning", `decimal(point=",", group=".")`, "1.250-", `decimal(point=",", group=".", sign="trailing")`},
		{"a key of another width", "MATNR", "0000001050|A-7", "alpha(10)"},
		{"another flag", "flag", "Y|N", `flag("Y", "N")`},
		{"integer to decimal", "integer", "1.5|2.75", "decimal"},
		{"integer to a padded decimal", "integer", "1.50-|2.75", `decimal(scale=2, sign="trailing")`},
		{"outline numbers are no decimals", "integer", "1|1.1|1.10", "text"},
		{"no-data mark", "decimal", "1.5|/|/", "{format: decimal, irregular: true}"},
		{"no-data mark among blanks", "date", " / ", "{format: date, irregular: true}"},
		{"no-data mark in the mapping's own", "integer", "1|/", "{format: integer, irregular: true}"},
		{"false does not become NULL", "flag", "||Y", "text"},
		{"NULL does not become false", `flag("Y", "N")`, "||X", "text"},
		{"a kept text gets a value", "{format: date, invalid: keep}", "20260131|2026-02-01|2026-02-02", `{format: date or date("iso"), invalid: keep, irregular: true}`},
		{"day and month stay", `date("DD/MM/YYYY")`, "01/01/2026|01/02/2026|01/30/2026|01/31/2026", "text"},
		{"one sample does not swap day and month", `date("DD/MM/YYYY")`, "01/31/2026", `{format: date("DD/MM/YYYY") or date("MM/DD/YYYY"), irregular: true}`},
		{"several samples do", `date("DD/MM/YYYY")`, "01/30/2026|01/31/2026", `date("MM/DD/YYYY")`},
		{"an offset gives local times a zone", `timestamp("iso")`, "2026-01-31T08:15:00+01:00", `timestamp("iso", zone="+01:00")`},
		{"also without a day", `time("iso")`, "08:15:00Z|09:00:00Z|07:00:00", `{format: 'time("iso", zone="UTC")', irregular: true}`},
		{"nanoseconds", `timestamp("iso")`, "2026-01-31T08:15:00.123456789", `{format: 'timestamp("iso", fraction="truncate")', irregular: true}`},
		{"no seconds", "time", "081500|091500|0930", `{format: time(seconds="optional"), irregular: true}`},
		{"integer to text", "ITEM_NO", "000010|10A", "text"},
		{"a word among many", `integer(null="none")`, "none|1|many", "text"},
		{"date to timestamp", "date", "20260131081500", "timestamp"},
		{"date to text", "date", "20260131|20260231", "text"},
		{"what is kept keeps its type", "{format: date, invalid: keep}", "20260131|soon", "{format: date, invalid: keep, irregular: true}"},
		{"a kept number gets a value", "{format: decimal, invalid: keep, irregular: true}", "1.5|2,5|n/a",
			`{format: 'decimal or decimal(point=",", ambiguous="reject") or null("n/a")', irregular: true}`},
		{"what follows or stays", `integer or null("none")`, "000010|000020", `ITEM_NO or null("none")`},
		{"an unknown code", `lookup("PCE=EA")`, "PCE|LTR", `lookup("PCE=EA") or text`},
		{"a token keeps its values", "TOKEN", " a", "{format: TOKEN, irregular: true}"},
		{"a guessed number meets a leading zero", `decimal(zeros="reject")`, "7|12|130|7|8|9|007", "text"},
		{"or a letter", `decimal(zeros="reject")`, "7|12|130|7|8|9|12a", "text"},
		{"or a word", `decimal(zeros="reject")`, "7|12|130|7|8|9|n/a", "text"},
		{"or another number", `decimal(zeros="reject")`, "7|12.5|1000,50",
			`{format: 'decimal(zeros="reject") or decimal(point=",", ambiguous="reject", zeros="reject")', irregular: true}`},
		{"fixed", "{fixed: EA}", "EA|EA", "{fixed: EA}"},
		{"fixed varies", "{fixed: EA}", "EA|KG", "text"},
		{"fixed is absent", "{fixed: EA}", "EA|" + absent, "text"},
		{"a wrapper with text", "{elements: {}}", "1.5", "guess(decimal)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			message := "<d>" + rows("row", "F", strings.Split(c.texts, "|")) + "</d>"
			tuned := tuneOnce(t, parseMapping(t, top+c.entry), message).Mappings[0]
			if got := strings.TrimPrefix(tuned.Result.Source, top); got != c.want {
				t.Errorf("%s for %q becomes %s, want %s", c.entry, c.texts, got, c.want)
			}
		})
	}
}

func TestTuningTheShape(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, before string
		contents     []string
		after        string
	}{
		{
			"new fields in their places", "elements: {a: text, c: text, unseen: text}",
			[]string{"<z>1</z><a>1</a><b>1</b><c>1</c>"}, "elements: {z: guess(text), a: text, b: guess(text), c: text, unseen: text}",
		},
		{
			"a name that is taken", "elements:\n  a: {column: b}\n  t: {table: line}\n",
			[]string{"<b>x</b><Line><v>x</v></Line>"},
			"elements:\n  b: {column: b_2, format: text}\n  Line:\n    table: line_2\n    elements:\n      v: text\n  a: {column: b}\n  t: {table: line}\n",
		},
		{
			"an attribute in a namespace", "elements:\n  a: text\n", []string{`<a xmlns:p="urn:p" p:unit="kg">1</a>`},
			"namespaces:\n  p: urn:p\nelements:\n  a: {format: text, elements: {\"@p:unit\": {column: a_unit, format: text}}}\n",
		},
		{"it repeats", "elements: {note: text}", []string{"<note>a</note><note>b</note>"}, "elements: {note: {table: note, format: text}}"},
		{"another order", "elements: {a: text, b: text}", []string{"<b>1</b><a>1</a>", "<a>1</a>"}, "elements: {b: text, a: text}"},
		{
			"no one order", "elements: {a: text, b: text}", []string{"<b>1</b><a>1</a>", "<b>1</b><a>1</a>", "<a>1</a><b>1</b>"},
			"irregular: true\nelements: {a: text, b: text}",
		},
		{"an empty wrapper", "elements: {w: {elements: {a: text}}}", []string{"<w/>"}, "elements: {w: {irregular: true, elements: {a: text}}}"},
		{
			"a derived column rejects", "elements: {a: text}\nderive: {n: a | date}", []string{"<a>x</a>"},
			"elements: {a: {format: text, invalid: keep}}\nderive: {n: a | date}",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var messages []string
			for _, content := range c.contents {
				messages = append(messages, "<d>"+content+"</d>")
			}
			tuned := tuneOnce(t, parseMapping(t, mappingTop+c.before), messages...).Mappings[0]
			if diff := cmp.Diff(mappingTop+c.after, tuned.Result.Source); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAChangeExplainsItself(t *testing.T) {
	t.Parallel()
	m := parseMapping(t, mappingTop+"elements: {a: {format: integer, width: 3}, b: {table: b, format: integer}}")
	var got []string
	for _, c := range tuneOnce(t, m, "<d><a>x</a><b>01</b><b>02</b><b>3</b><c>1</c></d>").Mappings[0].Changes {
		got = append(got, c.Path, c.Reason, c.Entry, c.Format, strings.Join(c.Exceptions, ","))
	}
	want := []string{
		"a", "integer cannot read \"x\", so the column becomes text",
		"a: {format: text, width: 3}", "text", "",
		"b", `integer writes "01" as "1"; no format of its type reproduces every sample`,
		"b: {table: b, format: leading_zeros(2), irregular: true}", "leading_zeros(2)", "3",
		"c", "the mapping has no place for it; if flat files have a new field too, give it its `width`", "c: {format: guess(text), width: none}", "", "",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWhatCannotBeFixed(t *testing.T) {
	t.Parallel()
	m := parseMapping(t, mappingTop+"elements: {a: text}\nderive: {n: a | integer}")
	tuning := tuneAsIs(t, m, "<d>", "<other/>", "<d><a>1</a><a>2</a></d>", "<d><a>x</a></d>")
	var got []string
	for _, p := range tuning.Problems {
		got = append(got, p.File+" "+string(p.Reason))
	}
	if want := []string{"1.xml malformed", "2.xml unclaimed", "3.xml repeated", "4.xml invalid"}; !slices.Equal(got, want) {
		t.Errorf("problems are %q, want %q", got, want)
	}
}

func TestFieldTexts(t *testing.T) {
	t.Parallel()
	m := parseMapping(t, mappingTop+"elements: {row: {table: line, elements: {F: trim}}}")
	got, err := tune.FieldTexts(t.Context(), m, "row/F", inputsOf("<d>"+rows("row", "F", []string{"a", " b", absent, " b"})+"</d>"))
	if want := []tune.TextCount{{Text: " b", Count: 2}, {Absent: true, Count: 1}, {Text: "a", Count: 1}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestTuningByAFlatFile(t *testing.T) {
	t.Parallel()
	const before = `name: m
idoc: ZORDER
elements:
  EDI_DC40: {elements: {"@SEGMENT": {fixed: "1"}, TABNAM: text, IDOCTYP: text}}
  E1ITEM:
    table: item
    definition: E2ITEM
    elements:
      "@SEGMENT": {fixed: "1"}
      POSEX: {format: integer, width: 6}
      DATUM: {format: 'date(null="")', width: 8}
`
	message := fmt.Sprintf("%-39s%-485s\n%-63s000010\n%-63sunknown\n", "EDI_DC40", "ZORDER", "E2ITEM", "Z2NOTE")
	tuning := tuneAsIs(t, parseMapping(t, before), message)
	if diff := cmp.Diff(strings.Replace(before, "integer", "ITEM_NO", 1), tuning.Mappings[0].Result.Source); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if p := tuning.Problems; len(p) != 1 || !strings.Contains(p[0].Error(), "NOTE: a flat file does not say") {
		t.Errorf("problems are %v, want the unknown segment", p)
	}
}
