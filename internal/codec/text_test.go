package codec_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/idocdb/record"
)

const logMapping = `
name: log
records: '^\d\d:'
derive:
  hour: record | identifier(pattern="(?s)(\\d\\d):.*") | integer
  tag:
    - record | cut(3, 5) | identifier(prefix="H", suffix="-")
    - record | cut(0, 1)
`

func TestTextRecords(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{
		"08:a\n more\n09:b\n":    {"08:a\n more\n", "09:b\n"},
		"08:a\r\n08:a\r\n08:a":   {"08:a\r\n", "08:a\r\n", "08:a"},
		"title\n08:a\r09:b\n\n":  {"title\n", "08:a\r", "09:b\n\n"},
		"\uFEFF08:a\n":           {"08:a\n"},
		"\uFEFF\n \n08:<a>\n<b>": {"08:<a>\n<b>"},
	} {
		l := load(t, newSet(t, logMapping, orderMapping), text)
		var got []string
		for _, a := range l.arrivals {
			got = append(got, a.Rows[0].Values[0].Text)
		}
		if !slices.Equal(got, want) || l.export() != text {
			t.Errorf("%q: records %q, exported %q", text, got, l.export())
		}
	}
}

func TestDerivedColumns(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, column, want string }{
		{"08:äöü\nmore\n", "hour", "8"},
		{"08:äöü\n", "tag", "Häö-0"},
		{"title\n08:a\n", "hour", "NULL"},
	} {
		if got := *load(t, newSet(t, logMapping), c.text).column(c.column); got != value(c.want) {
			t.Errorf("%s of %q is %v, want %s", c.column, c.text, got, c.want)
		}
	}
}

func TestEarliestMatchingPatternIsChosen(t *testing.T) {
	t.Parallel()
	set := newSet(t, logMapping, `{name: other, records: '^(#|09)'}`)
	for text, want := range map[string]string{"x\n08:a\n# b\n": "log", "x\n# b\n08:a\n": "other"} {
		if got := load(t, set, text).arrivals[0].Mapping.Name; got != want {
			t.Errorf("%q went to %s", text, got)
		}
	}
}

func TestTextRejections(t *testing.T) {
	t.Parallel()
	set := newSet(t, logMapping, `{name: other, records: '^(#|09)', derive: {n: record | integer}}`)
	for _, c := range []struct {
		text   string
		reason record.Reason
		line   int
		cause  string
	}{
		{"x\n09:a\n", record.Unclaimed, 2, "both log and other"},
		{"nothing\n", record.Unclaimed, 1, "no line matches"},
		{"08:a\n\xe4\n", record.Invalid, 2, "0xE4"},
		{"08:a\n\x00\n", record.Invalid, 2, "NUL"},
		{"# b\n", record.Invalid, 1, "identifier(pattern="},
		{"<broken>\n08:a\n", record.Malformed, 3, "broken"},
	} {
		if p := load(t, set, c.text).problem(); p == nil || p.Reason != c.reason || p.Line != c.line || !strings.Contains(p.Error(), c.cause) {
			t.Errorf("%q: %#v", c.text, p)
		}
	}
}

func TestEditedRecordGetsALineEnd(t *testing.T) {
	t.Parallel()
	l := load(t, newSet(t, logMapping), "08:a\r\n09:b")
	*l.column("record") = value("07:new")
	if got := l.export(); got != "07:new\r\n09:b" {
		t.Errorf("exported %q", got)
	}
}
