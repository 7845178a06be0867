package codec_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

func TestAFieldThatRepeatsAroundEntries(t *testing.T) {
	t.Parallel()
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

func TestWhichNamesakeAnEnclosingFieldIs(t *testing.T) {
	t.Parallel()
	const both = `<x:f>foreign</x:f><f>own</f>`
	for _, c := range []struct {
		name         string
		isAware      bool
		derive       string
		header, want string // the columns, with - for NULL
	}{
		{"its own", true, "{a: ../f}", both, "own"},
		{"each its own", true, "{a: ../x:f, b: ../f}", both, "foreign own"},
		{"by local name", false, "{a: ../f}", both, "foreign"},
		{"both mapped, by local name", false, "{a: ../x:f, b: ../f}", both, "foreign own"},
		{"only a foreign one", true, "{a: ../f}", `<x:f>foreign</x:f>`, "foreign"},
		{"only that of another path", true, "{a: ../x:f, b: ../f}", `<x:f>foreign</x:f>`, "foreign -"},
		{"another namespace", true, "{a: ../x:f}", `<f>own</f>`, "-"},
		{"another prefix", true, "{a: ../x:f}", `<f>own</f><f xmlns="urn:x">foreign</f>`, "foreign"},
		{"a prefix that the mapping lacks", true, "{a: ../y:f}", `<x:f>foreign</x:f>`, "foreign"},
		{"a step on the way", true, "{a: ../h/f}", `<x:h><f>foreign</f></x:h><h><f>own</f></h>`, "own"},
		{"attributes", true, `{a: "../h/@x:f", b: ../h/@f}`, `<h x:f="foreign" f="own"/>`, "foreign own"},
		{"the name of a mark", true, "{a: ../d}", `<e/><d>own</d>`, "own"},
	} {
		t.Run(c.name, func(t *testing.T) {
			set := newSet(t, fmt.Sprintf(`{name: entry, document: /s/e, namespace_aware: %t, namespaces: {x: "urn:x"}, derive: %s}`, c.isAware, c.derive))
			var got []string
			for _, v := range load(t, set, `<s xmlns="urn:s" xmlns:x="urn:x">`+c.header+`<e/></s>`).arrivals[0].Rows[0].Values {
				got = append(got, cmp.Or(v.Text, "-"))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
