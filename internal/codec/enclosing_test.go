package codec_test

import (
	"cmp"
	"strings"
	"testing"
)

func TestAFieldThatRepeatsAroundEntries(t *testing.T) {
	set := newSet(t, `{name: entry, document: /s/e, derive: {f: ../f}}`)
	// A dot is an entry, and a letter is the field with that value.
	for layout, want := range map[string]string{
		"AB..":   "AA",
		".A.":    "AA",
		"A..B.":  "AAB",
		"A.BC.":  "AC",
		"A.B.C":  "AB",
		".A..B":  "ABB",
		".A.B.":  "-AB",
		".AB.CD": "AC",
	} {
		var message, got strings.Builder
		for _, c := range layout {
			if c == '.' {
				message.WriteString("<e/>")
			} else {
				message.WriteString("<f>" + string(c) + "</f>")
			}
		}
		for _, a := range load(t, set, "<s>"+message.String()+"</s>").arrivals {
			got.WriteString(cmp.Or(a.Rows[0].Values[0].Text, "-"))
		}
		if got.String() != want {
			t.Errorf("%s: got %s, want %s", layout, &got, want)
		}
	}
}
