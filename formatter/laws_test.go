package formatter_test

import (
	"errors"
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"example.com/idocdb/formatter"
)

// A subject is a format, and a pattern of texts that it mostly accepts.
type subject struct{ format, texts string }

func subjects() []subject {
	const (
		anything = `[ 0-9a-cö😀#/\t\\-]{0,12}`
		whole    = ` ?[+-]?[0-9]{0,20}-? ?`
		number   = ` ?[+-]?[0-9]{0,9}(\.[0-9]{0,9})?([eE][+-]?[0-9]{1,2})?-?`
		date     = `(0000|0001|9999|1893|19[0-9]{2}|20[0-9]{2})-(0[1-9]|1[0-2])-([0-2][0-9]|3[01])`
		clock    = `(24:00:00|([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9])`
		iso      = date + `T` + clock + `(\.[0-9]{1,6}0?)?`
		offset   = `(Z|[+-](0[0-9]|1[0-5]):?[0-5][0-9])?`
		edge     = `(0001-01-01T(00:00:00|` + clock + `)|9999-12-31T(23:59:59|` + clock + `))`
	)
	compact := strings.NewReplacer(")-(", ")(", ":", "").Replace
	return []subject{
		{"text", anything},
		{"alpha(6)", `[0-9]{0,8}a?`},
		{"integer", whole},
		{`leading_zeros(6, null="")`, whole},
		{"leading_zeros(20)", whole},
		{"decimal", number},
		{"scientific", number},
		{"scientific(0)", number},
		{`decimal(3, "trailing", 12)`, number},
		{`decimal(width=12, pad="0", null="-")`, number},
		{`decimal(2, point=",", group=".")`, `-?[0-9]{1,3}(\.[0-9]{3}){0,3}(,[0-9]{0,4})?`},
		{`decimal(width=15, group=" ")`, number},
		{`date(null="00000000")`, compact(date)},
		{`date("iso")`, date},
		{"time", compact(clock)},
		{`time("iso")`, clock + `(\.[0-9]{1,7})?`},
		{`time("hh:mm:ss,fff")`, clock + `,[0-9]{3}`},
		{`time("iso", zone="UTC", fraction="truncate")`, clock + `(\.[0-9]{1,9})?` + offset},
		{`time(zone="-03:30", offset="+hhmm", seconds="optional")`, `(0[0-9]|1[0-9])[0-5][0-9]([0-5][0-9])?` + offset},
		{`timestamp(zone="Europe/Berlin", offset="+hh:mm")`, compact(date+clock) + offset},
		{"timestamp", compact(date + clock)},
		{`timestamp("iso")`, iso},
		{`timestamp("iso", "UTC")`, iso + offset},
		{`timestamp("iso", "-03:30")`, iso + offset},
		{`timestamp("iso", "Europe/Berlin")`, iso + offset},
		{`timestamp("iso", "Z")`, edge + offset},
		{`timestamp("iso", "+14:00")`, edge + offset},
		{`timestamp("iso", "Asia/Tokyo")`, edge + offset},
		{`timestamp("iso", "America/Chicago")`, edge + offset},
		{`timestamp("YYYY-MM-DDThh:mm:ss", "Europe/Paris")`, edge},
		{`timestamp("YYYY-MM-DDThh:mm:ss", "-08:00")`, edge},
		{`timestamp(zone="America/New_York")`, compact(date+clock) + `|2026(0308|1101)0[0-3][0-5]000`},
		{`decimal(implied=2, width=8, pad="0")`, whole},
		{`decimal(3, group=",", ambiguous="reject")`, `-?[0-9]{1,3}(,[0-9]{3}){0,2}(\.[0-9]{0,4})?`},
		{`decimal(point=",", group=".", ambiguous="reject", zeros="reject")`, `[0-9]{1,5}(,[0-9]{0,4})?`},
		{`decimal(implied=2) or decimal or decimal(point=",", ambiguous="reject") or null("n/a")`, `-?[0-9]{1,4}([.,][0-9]{0,4})?|n/a`},
		{`integer or decimal`, number},
		{`date("D-MMM-YY") or date("MMMM D, YYYY")`, `[0-3]?[0-9]-(Jan|FEB|may)-[0-9]{2}|(May|March) [12]?[0-9], [12][0-9]{3}`},
		{`date("D/M/YYYY") or date("M/D/YYYY")`, `[01]?[0-9]/[01]?[0-9]/2026`},
		{`timestamp("DD/MM/YYYY hh:mm:ss", seconds="optional") or timestamp("MM/DD/YYYY hh:mm:ss")`, `0[1-3]/0[1-3]/2026 08:15(:00)?`},
		{`timestamp("M/D/YY h:mm", pivot=1930)`, `1?[0-9]/[0-2]?[0-9]/[0-9]{2} [0-2]?[0-9]:[0-5]0`},
		{`timestamp("iso", "America/Sao_Paulo") or date("iso")`, iso + `|` + date + `|2018-11-0[3-5]`},
		{`timestamp("DD.MM.YY hh:mm") or date("iso")`, date},
		{`lookup("a=b", "b=c", "1=c", "=0") or text`, `[abc01/]?`},
		{`lookup("a=b", "b=c", "=c", otherwise="c")`, `[abc01/]?`},
		{`null("a", "") or alpha(3)`, `[aA01]{0,2}`},
		{"TOKEN", anything},
		{"NORMALIZED", anything},
		{"flag", ` ?[X/]? ?`},
		{`flag("true", "false", null="")`, `true|false|0|1|/`},
		{"strip_blanks", anything},
		{"trim", anything},
		{`remove("ö#")`, anything},
		{`substring(4, "#")`, anything},
		{"cut(1, 4)", anything},
		{"cut(-1, -4)", anything},
		{`identifier("[^#]*#?(.*)", len=4, prefix="é")`, anything},
	}
}

// checkLaws checks what the laws say about one text, short of asking PostgreSQL.
func checkLaws(t rapid.TB, chain *formatter.Chain, text string) {
	t.Helper()
	value, err := chain.Parse(text)
	if again, errAgain := chain.Parse(text); again != value || (err == nil) != (errAgain == nil) {
		t.Fatalf("%s: %q gave %v, then %v", chain, text, value, again)
	}
	if err != nil {
		return
	}
	if !utf8.ValidString(value.Text) || strings.Contains(value.Text, "\x00") {
		t.Fatalf("%s: %q gave %q, which PostgreSQL refuses", chain, text, value.Text)
	}
	out, present, err := chain.Format(value)
	if err != nil || !present && value.Valid {
		t.Fatalf("%s: %q gave %v, which is not written: %v", chain, text, value, err)
	}
	if !present {
		return
	}
	back, err := chain.Typed().Parse(out)
	padded := chain.Type() == formatter.Numeric && value.Valid && back.Valid &&
		(addsOnlyDecimalZeros(value.Text, back.Text) || addsOnlyDecimalZeros(back.Text, value.Text))
	if err != nil || back != value && !padded {
		t.Fatalf("%s: %q gave %v, written %q, read as %v: %v", chain, text, value, out, back, err)
	}
}

func addsOnlyDecimalZeros(before, after string) bool {
	if !strings.Contains(before, ".") {
		before += "."
	}
	added, ok := strings.CutPrefix(after, before)
	return ok && strings.Trim(added, "0") == ""
}

func TestLaws(t *testing.T) {
	t.Parallel()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" { // rapid would pick one at random
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	t.Run("families", rapid.MakeCheck(checkFamily))
	for _, s := range subjects() {
		t.Run(s.format, func(t *testing.T) {
			chain, texts := compile(t, s.format), rapid.SliceOfN(rapid.StringMatching(s.texts), 10, 10)
			rapid.Check(t, func(t *rapid.T) {
				for _, text := range texts.Draw(t, "texts") {
					checkLaws(t, chain, text)
				}
			})
		})
	}
}

func FuzzParseFormat(f *testing.F) {
	for _, s := range subjects() {
		f.Add(s.format, rapid.StringMatching(s.texts).Example(1))
	}
	registry := formatter.NewRegistry()
	f.Fuzz(func(t *testing.T, format, text string) {
		chain, err := registry.Compile(format, nil)
		if err != nil {
			t.Skip()
		}
		checkLaws(t, chain, text)
		if written(chain, text) == absent && text != null {
			t.Errorf("%s left out the value %q", chain, text)
		}
	})
}

func FuzzCompile(f *testing.F) {
	for _, s := range subjects() {
		f.Add("A | "+s.format, "trim")
	}
	registry := formatter.NewRegistry()
	f.Fuzz(func(t *testing.T, format, a string) {
		chain, err := registry.Compile(format, map[string]string{"A": a})
		if err != nil {
			checkPlace(t, err, format)
			return
		}
		if again := compile(t, chain.String()); again.String() != chain.String() {
			t.Errorf("%s compiles to %s", chain, again)
		}
		for _, part := range formatter.Split(format) {
			if _, err := formatter.ParseCalls(part); err != nil {
				t.Errorf("%q compiles, but its part %q does not parse: %v", format, part, err)
			}
		}
	})
}

func checkPlace(t *testing.T, err error, format string) {
	t.Helper()
	placed, ok := errors.AsType[*formatter.Error](err)
	if !ok || placed.Offset < 0 || placed.Offset > utf8.RuneCountInString(format) {
		t.Fatalf("%#v does not point into %q", err, format)
	}
}
