package formatter_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"example.com/idocdb/formatter"
)

// A family has patterns for steps that "or" may join, and for their texts and values. In a step, a blank ends each argument.
type family struct{ steps, texts, values string }

func families() []family {
	const (
		null     = `(null="(|-|0|n/a|00000000)" )?`
		words    = `|null\(("(|-|0|1|a|N/A|1\.250|01/02/2026)" ){1,2}\)`
		number   = `-?(0|[1-9][0-9]{0,6})(\.[0-9]{1,4})?`
		dayFirst = `(DD?/M{1,4}/(YY|YYYY)|M{1,4}/DD?/(YY|YYYY)|(YY|YYYY)(MMDD|DDMM)|DDMMYY|MMDDYY|DMMMYY)`
		clock    = `hh?:mm(:ss(,f{1,7})?)?`
		pivot    = `(pivot=(1|1900|2000|9900) )?`
		zone     = `(zone="(UTC|\+01:00|-03:30|Europe/Berlin|America/Sao_Paulo)" (offset="\+hh:?mm" )?)?`
		lenient  = `(fraction="truncate" )?(seconds="optional" )?`
		day      = `(0001|1893|1969|2000|2018|2026|9999)-(0[1-3]|1[0-2])-(0[1-4]|1[0-3]|2[59]|31)`
		time     = `(00|02|23):(00|30):(00|59)(\.[0-9]{0,5}[1-9])?`
		date     = `date\(layout="(iso|` + dayFirst + `)" ` + pivot + null + `\)`
		written  = `[0-3]?[0-9]/(0?[0-3]|1[0-2]|Jan|MAY)/(00|26|2026)`
	)
	return []family{
		{`decimal\((scale=[0-4] )?(sign="trailing" )?(width=9 (pad="0" )?)?(point="," )?(group="[.,']" )?(ambiguous="reject" )?(zeros="reject" )?` + null + `\)` +
			`|decimal\(implied=[1-3] (width=9 )?(zeros="reject" )?` + null + `\)|scientific\(scale=[0-3] \)|integer\(` + null + `\)|leading_zeros\(width=(4|20) \)` + words,
			`[+-]?[0-9]{0,4}([.,'][0-9]{3})?([.,][0-9]{0,4})?(E-?[0-3])?-?`, number},
		{date + words, written + `|[0-2]{6,8}`, day},
		{`timestamp\(layout="(iso|` + dayFirst + `T` + clock + `)" ` + zone + lenient + pivot + null + `\)|` + date + words,
			written + `(T(0?0|2|24):00(:00)?(Z|\+0100)?)?`, day + ` ` + time + `(\+00)?`},
		{`time\(layout="(iso|hhmm(ss)?|` + clock + `)" ` + zone + lenient + null + `\)` + words,
			`(0?0|2|24):?(00|30)(:?00(\.[0-9]{1,8})?)?(Z|\+0100)?`, time + `(\+00|-03:30)?`},
		{`lookup\(("[ab1/]?=[ab1/]?" ){1,3}(otherwise="[ab]" )?` + null + `\)|text|TOKEN|alpha\(width=2 \)` + words, `[abA01/\t]{0,2}`, `[ab01/]{0,2}`},
		{`flag\(true="(X|true|1|/)" false="(|false|0|X)" ` + null + `\)` + words, `[X01/]?|true|false`, `t|f`},
	}
}

// checkFamily draws a format and texts for it. Some texts are what another step of the family writes, which is how steps come to disagree.
func checkFamily(t *rapid.T) {
	f := rapid.SampledFrom(families()).Draw(t, "family")
	commas := strings.NewReplacer(" )", ")", " ", ", ")
	steps := rapid.SliceOfN(rapid.Map(rapid.StringMatching(f.steps), commas.Replace), 1, 4).Draw(t, "steps")
	texts := rapid.SliceOfN(rapid.StringMatching(f.texts), 4, 4).Draw(t, "texts")
	values := rapid.SliceOfN(rapid.StringMatching(f.values), 4, 4).Draw(t, "values")

	registry := formatter.NewRegistry()
	for _, step := range steps {
		if writer, err := registry.Compile(step, nil); err == nil {
			for _, value := range values {
				text, _, _ := writer.Format(formatter.Of(value))
				texts = append(texts, text)
			}
		}
	}
	for n := range steps {
		format := strings.Join(steps[:n+1], " or ")
		chain, err := registry.Compile(format, nil)
		if err != nil {
			continue
		}
		again := compile(t, chain.String())
		for _, text := range texts {
			checkLaws(t, chain, text)
			if got, want := parsed(again, text), parsed(chain, text); got != want {
				t.Fatalf("%s reads %q as %q, but its canonical form as %q", format, text, want, got)
			}
		}
	}
}

// FuzzFamilies reaches the formats that changing single bytes of a format seldom does.
func FuzzFamilies(f *testing.F) {
	for seed := range families() {
		bits := make([]byte, 1<<13)
		for i := range bits {
			bits[i] = byte((i + seed) * (i + 41*seed) / 7)
		}
		f.Add(bits)
	}
	f.Fuzz(rapid.MakeFuzz(checkFamily))
}

func FuzzCalls(f *testing.F) {
	for _, s := range subjects() {
		f.Add("trim | " + s.format)
	}
	f.Add("guess(`a|b`) or or | f(\"\\\"|\", é=-1)")
	f.Fuzz(func(t *testing.T, format string) {
		parts := formatter.Split(format)
		if got, want := withoutBlanks(strings.Join(parts, "|")), withoutBlanks(format); got != want {
			t.Fatalf("%q is split into %q", format, parts)
		}
		calls, err := formatter.ParseCalls(format)
		if err != nil {
			checkPlace(t, err, format)
			return
		}
		joined := formatter.Join(calls)
		again, err := formatter.ParseCalls(joined)
		if err != nil || !cmp.Equal(calls, again, cmpopts.IgnoreUnexported(formatter.Call{})) {
			t.Fatalf("%q is joined to %q, which gives %q, %v", format, joined, again, err)
		}
		bars := 0
		for i, call := range calls {
			if i > 0 && !call.Or {
				bars++
			}
		}
		if len(parts) != bars+1 {
			t.Fatalf("%q has the calls %q, but the parts %q", format, calls, parts)
		}
	})
}

var withoutBlanks = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "").Replace
