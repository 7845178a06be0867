package formatter_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/idocdb/formatter"
)

func TestCanonicalString(t *testing.T) {
	t.Parallel()
	named := map[string]string{"CLEAN": "trim", "ITEM": "CLEAN | ITEM_NO", "MATNR": "alpha(40)"}
	for format, want := range map[string]string{
		"":                             "text",
		" trim( ) ":                    "trim | text",
		"CLEAN|ITEM":                   "trim | trim | leading_zeros(width=6)",
		"MATNR":                        "alpha(width=40)",
		`ITEM or null("-", " x")`:      `trim | leading_zeros(width=6) or null("-", " x")`,
		`lookup("A=1",null="")or text`: `lookup("A=1", null="") or text`,
		"date(null=``, layout=`iso`)":  `date(layout="iso", null="")`,
		"cut(-1,-03)":                  "cut(from=-1, to=-3) | text",
		"remove(`\\|\"`) | flag":       `remove(chars="\\|\"") | flag(true="X", false="")`,
	} {
		chain, err := formatter.NewRegistry().Compile(format, named)
		if err != nil || chain.String() != want {
			t.Errorf("Compile(%q) = %v, %v; want %s", format, chain, err, want)
		}
	}
}

func TestCompileErrors(t *testing.T) {
	t.Parallel()
	named := map[string]string{
		"A": "B", "B": "trim | A", "EMPTY": " ", "BAD": "alpha(0)", "strip_blanks": "trim", "TWICE0": "trim", "DEEP0": "trim",
	}
	for i := range 64 {
		named[fmt.Sprint("TWICE", i+1)] = fmt.Sprintf("TWICE%d | TWICE%[1]d", i)
		named[fmt.Sprint("DEEP", i+1)] = fmt.Sprint("DEEP", i)
	}
	for _, c := range []struct {
		format  string
		offset  int
		message string
	}{
		{`remove("äö") | decimel`, 15, "did you mean decimal?"},
		{"int", 0, "did you mean integer?"},
		{"currency", 0, "use one of text, alpha"},
		{"trim |", 6, "expected the name of a step"},
		{"trim text", 5, `expected "|"`},
		{"cut(1, 2", 8, "the format ends"},
		{"cut(from=1, 2)", 12, "name this argument"},
		{"cut(1, 99999999999)", 0, "too large"},
		{"cut(1, 2, 3)", 0, "too many arguments"},
		{"cut(1, from=2)", 0, "given twice"},
		{"date(iso)", 5, `write "iso"`},
		{"date('iso')", 5, "double quotes"},
		{`identifier("\d")`, 11, "backquotes"},
		{"trim | trim(1)", 7, "too many arguments"},
		{"trim or text", 8, "joins typed steps"},
		{"decimal or trim | decimal", 11, "joins typed steps"},
		{"decimal or", 10, "expected the name of a step"},
		{"decimal or text", 11, "a column has one type"},
		{"date or timestamp", 8, "put the timestamp first"},
		{`timestamp(zone="UTC") or timestamp`, 25, "a column has one type"},
		{`null("n/a")`, 0, "no type"},
		{"lookup", 0, "is missing"},
		{`lookup("A=1", "B")`, 0, `has no "="`},
		{`lookup("A=1", "A=2")`, 0, "given twice"},
		{`lookup("A=1", otherwise="2")`, 0, "the value of one of the codes"},
		{`lookup("A=1", 2)`, 0, "must be a string"},
		{`lookup("A=1", null="A")`, 0, "which is the value 1"},
		{"decimal(2, implied=2)", 0, "does not go with scale"},
		{`date("MDYYYY")`, 0, "its end is unclear"},
		{`date("iso", pivot=1950)`, 0, "a layout with YY"},
		{"ITEM_NO(1)", 0, "takes no arguments"},
		{"alpha", 0, "width is missing"},
		{`alpha("8")`, 0, "without quotes"},
		{`alpha(8, null="")`, 0, "has no argument null"},
		{"decimal(pad=0)", 0, `write "0"`},
		{`decimal(sign="left")`, 0, `"leading" or "trailing"`},
		{`decimal(group=".")`, 0, "differ from point"},
		{`decimal(group="e")`, 0, "no letter"},
		{`decimal(group=",", pad="0")`, 0, "does not go with"},
		{`date("YYYMMDD")`, 0, "write YYYY"},
		{`date("yyyy-MM-dd")`, 0, "lacks YYYY"},
		{`date("YYYYmmDD")`, 0, "MM is the month"},
		{`date("YYYYMMDD ")`, 0, "blank"},
		{`time("hh:mm:mm")`, 0, "mm twice"},
		{`time("hhmm.f")`, 0, "lacks ss"},
		{`time(null="000000")`, 0, "is the value 00:00:00"},
		{`timestamp(zone="Local")`, 0, "IANA"},
		{`timestamp(zone="Mars/Olympus")`, 0, "IANA"},
		{`flag(true=" ")`, 0, "must differ"},
		{`remove("")`, 0, "at least one"},
		{`remove("\x00")`, 0, "without NUL"},
		{"substring", 0, "a separator or both"},
		{`identifier("a)(b")`, 0, "regular expression"},
		{"identifier(start=3, end=3)", 0, "above start"},
		{"identifier(len=10001)", 0, "from 0 to 10000"},
		{`identifier(padding_char="")`, 0, "one character"},
		{"date | trim", 7, "follows a typed step"},
		{"trim | A", 7, "in A: in B: A refers to itself"},
		{"trim | BAD", 7, "in BAD: alpha: width must be from 1"},
		{"EMPTY", 0, "is empty"},
		{"strip_blanks", 0, "rename it"},
		{"TWICE30", 0, "at most 32 text steps"},
		{"DEEP64", 0, "nested more than 32"},
	} {
		t.Run(c.format, func(t *testing.T) {
			_, err := formatter.NewRegistry().Compile(c.format, named)
			got, ok := errors.AsType[*formatter.Error](err)
			if !ok || got.Offset != c.offset || !strings.Contains(got.Message, c.message) {
				t.Errorf("got %#v, want %q at %d", err, c.message, c.offset)
			}
		})
	}
}

func TestChainTraits(t *testing.T) {
	t.Parallel()
	type traits struct {
		Type                       formatter.Type
		Cuts, Verbatim, DeriveOnly bool
	}
	for format, want := range map[string]traits{
		"text":                 {Type: formatter.Text, Verbatim: true},
		"MATNR":                {Type: formatter.Text},
		"trim":                 {Type: formatter.Text, Cuts: true, Verbatim: true},
		"identifier | integer": {Type: formatter.Bigint, Cuts: true, DeriveOnly: true},
	} {
		c := compile(t, format)
		if got := (traits{c.Type(), c.Cuts(), c.Verbatim(), c.DeriveOnly()}); got != want {
			t.Errorf("%s: got %+v, want %+v", format, got, want)
		}
	}
}

func TestTraceStops(t *testing.T) {
	t.Parallel()
	chain := compile(t, "cut(2, 4) | integer")
	for text, want := range map[string]formatter.Value{"abcd": formatter.Of("cd"), "a": {}} {
		stages, err := chain.Trace(text)
		if diff := cmp.Diff([]formatter.Stage{{Step: "cut(from=2, to=4)", Value: want}}, stages); diff != "" || (err != nil) != want.Valid {
			t.Errorf("Trace(%q): error %v, stages:\n%s", text, err, diff)
		}
	}
}

func TestSplit(t *testing.T) {
	t.Parallel()
	for format, want := range map[string][]string{
		"":                             {""},
		" EDI_DC40/@x | cut(0, 2) ":    {"EDI_DC40/@x", "cut(0, 2)"},
		"cbc:ID|f(\"\\\"|\", `|\\`)|g": {"cbc:ID", "f(\"\\\"|\", `|\\`)", "g"},
	} {
		if got := formatter.Split(format); !cmp.Equal(got, want) {
			t.Errorf("Split(%q) = %q; want %q", format, got, want)
		}
	}
}

func TestParseCallsKeepsValuesAsWritten(t *testing.T) {
	t.Parallel()
	calls, err := formatter.ParseCalls("trim | f( 06 , `a,\\` , null = \")\\\"=\" )")
	want := []formatter.Call{
		{Name: "trim"},
		{Name: "f", Arguments: []formatter.Argument{{Value: "06"}, {Value: "`a,\\`"}, {Name: "null", Value: `")\"="`}}},
	}
	if err != nil || !cmp.Equal(calls, want, cmpopts.IgnoreUnexported(formatter.Call{})) {
		t.Fatalf("got %q, %v; want %q", calls, err, want)
	}
	if got, want := calls[1].String(), "f(06, `a,\\`, null=\")\\\"=\")"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := formatter.ParseCalls("f("); err == nil {
		t.Error("an unclosed call is accepted")
	}
}

func TestRegisterRefuses(t *testing.T) {
	t.Parallel()
	text := func(formatter.Args) (formatter.Cutter, error) { return fold{}, nil }
	size := formatter.IntParam{Name: "size", Min: 1, Max: 9}
	for message, step := range map[string]formatter.Step{
		`"trim": the name is taken`: {Name: "trim", Text: text},
		`"DATS": the name is taken`: {Name: "DATS", Text: text},
		"must be letters":           {Name: "a-b", Text: text},
		"exactly one":               {Name: "x"},
		"only a typed step":         {Name: "x", Text: text, Nullable: true},
		"default of size":           {Name: "x", Text: text, Params: []formatter.Param{size}},
		"repeated":                  {Name: "x", Text: text, Params: []formatter.Param{formatter.StringParam{Name: "size"}, size}},
	} {
		if err := formatter.NewRegistry().Register(step); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}
