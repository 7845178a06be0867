package diff

import (
	"strings"
	"testing"
)

func TestDocuments(t *testing.T) {
	filler := strings.Repeat("<f>0</f>", 30)
	dense := func(value string) string { return "<r>" + filler + "<s><e></e><v>" + value + "</v><g/></s></r>\n" }
	record := strings.Repeat("><", 150)
	for _, tc := range []struct{ name, a, b, hunks string }{
		{"short lines stay", "<r><v>1</v></r>\n", "<r><v>2</v></r>\n", "@@ -1 +1 @@\n-<r><v>1</v></r>\n+<r><v>2</v></r>\n"},
		{
			"a long line is broken", dense("1"), dense("2"),
			"@@ -31,7 +31,7 @@\n <f>0</f>\n <s>\n <e></e>\n-<v>1</v>\n+<v>2</v>\n <g/>\n </s>\n </r>\n",
		},
		{"other text stays", record + "1\n", record + "2\n", "@@ -1 +1 @@\n-" + record + "1\n+" + record + "2\n"},
		{
			"a line end is not hidden", "<r>" + filler + "</r>\n", "<r>" + filler + "\n</r>\n",
			"@@ -1 +1,2 @@\n-<r>" + filler + "</r>\n+<r>" + filler + "\n+</r>\n",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got, want := Documents("a", tc.a, "b", tc.b), "--- a\n+++ b\n"+tc.hunks; got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
			if got := Documents("a", tc.a, "b", tc.a); got != "" {
				t.Errorf("equal texts give:\n%s", got)
			}
		})
	}
}
