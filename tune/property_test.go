package tune_test

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A vocabulary is what the documents of one trial are made of. It is small, so
// that their paths meet, and each field keeps to a few kinds of text, so that it is typed.
type vocabulary struct {
	wrappers, fields, attributes []string
	texts                        map[string]*rapid.Generator[string]
	lineBreak                    string
}

func drawVocabulary(t *rapid.T) vocabulary {
	some := func(label, words string) []string {
		return rapid.SliceOfNDistinct(rapid.SampledFrom(strings.Fields(words)), 1, 3, rapid.ID).Draw(t, label)
	}
	v := vocabulary{
		wrappers:   some("wrappers", "E1EDP01 EDI_DC40 Party Line Order p:Group"),
		fields:     some("fields", "POSEX MENGE DATUM UZEIT DOCNUM Amount IssueDate Sent Note Party p:Price"),
		attributes: some("attributes", "SEGMENT quantity date xml:lang p:type"),
		texts:      map[string]*rapid.Generator[string]{},
		lineBreak:  rapid.SampledFrom([]string{"", "\n"}).Draw(t, "line break"),
	}
	kinds := rapid.SampledFrom([]string{
		``, `1`, ` ?/?`, `00000000`, `true|false|0`, `[a-z ]{0,3}`,
		`0{0,3}[019]{1,3}`, ` {0,2}-?[01]{1,2}(\.[05]{1,2})?`, `[01]\.[01]{2}-?`, `[01],[05]{2,3}`, `[01]\.[05]{3}|1,5`, `[01]\.5E[-+]0[01]`,
		`(0000|2026)0[02][023][09]`, `(0000|2026)-0[02]-[023][09]`, `[02][04][06]00[01]`,
		`(0001|2026)-01-01T(00|24):00:00(\.[05]{1,2})?`, `(0001|2026)-01-01T(00|24):00:00(\.[05]{2})?(Z|[-+]0[01]:00)`,
	})
	for _, name := range append(v.fields, v.attributes...) {
		v.texts[name] = rapid.StringMatching(strings.Join(rapid.SliceOfN(kinds, 1, 2).Draw(t, name), "|"))
	}
	return v
}

func (v vocabulary) element(t *rapid.T, name string, depth int) string {
	xml := "<" + name
	for _, attribute := range v.attributes {
		if rapid.IntRange(0, 3).Draw(t, "attribute") == 3 {
			xml += " " + attribute + `="` + v.texts[attribute].Draw(t, "value") + `"`
		}
	}
	xml += ">"
	if text := v.texts[name]; text != nil && (depth == 0 || rapid.IntRange(0, 9).Draw(t, "mixed") < 9) {
		return xml + text.Draw(t, "text") + "</" + name + ">"
	} else if text != nil {
		xml += text.Draw(t, "text")
	}
	names := v.fields
	if depth > 1 {
		names = append(v.wrappers, names...)
	}
	for _, child := range rapid.SliceOfN(rapid.SampledFrom(names), 0, 3).Draw(t, "children") {
		xml += v.lineBreak + v.element(t, child, depth-1)
	}
	return xml + v.lineBreak + "</" + name + ">"
}

// seeds returns how many of its n examples a property sees: the same ones on every run.
func seeds(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

func TestTheGuarantee(t *testing.T) {
	t.Parallel()
	samples := rapid.Custom(func(t *rapid.T) []string {
		v := drawVocabulary(t)
		root := rapid.SampledFrom([]string{"IDOC", "Invoice"}).Draw(t, "root")
		messages := make([]string, rapid.IntRange(1, 5).Draw(t, "samples"))
		for i := range messages {
			messages[i] = strings.Replace(v.element(t, root, 3), root, root+` xmlns:p="urn:p"`, 1)
		}
		return messages
	})
	for seed := range seeds(1000) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { infer(t, samples.Example(seed)...) })
	}
}
