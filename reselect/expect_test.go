package reselect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/idocdb/reselect"
)

func TestExpect(t *testing.T) {
	t.Parallel()
	const first, second = "<s><id>a \"b\"\n= c</id><no>000010</no></s>", "<s><id>2</id></s>"
	run, dir := newRunner(t), t.TempDir()
	run(t, "<r>"+first+second+"</r>", reselect.Options{Expect: reselect.Expect{Dir: dir, Update: true}})
	golden, err := os.ReadFile(filepath.Join(dir, "in.xml.rows"))
	if want := `document 1
  document[0].id = "a \"b\"\n= c"
  document[0].no = "10"
document 2
  document[0].id = "2"
`; err != nil || string(golden) != want {
		t.Fatalf("got %s, %v", golden, err)
	}
	for name, c := range map[string]struct{ documents, want string }{
		"the same":           {first + second, ""},
		"another value":      {first + "<s><id>3</id></s>", "document.id: 2 for 3"},
		"an extra value":     {first + "<s><id>2</id><no>000001</no></s>", "document.no: NULL for 1"},
		"a missing value":    {strings.Replace(first, "<no>000010</no>", "", 1) + second, "document.no: 10 for NULL"},
		"an extra document":  {first + second + second, "document.id: NULL for 2"},
		"a missing document": {first, ".:  for "},
	} {
		t.Run(name, func(t *testing.T) {
			report := run(t, "<r>"+c.documents+"</r>", reselect.Options{Expect: reselect.Expect{Dir: dir}})
			var lines []string
			for _, f := range report.Findings {
				lines = append(lines, fmt.Sprintf("%s: %s for %s", f.Path, f.Inbound, f.Outbound))
			}
			if got := strings.Join(lines, "; "); got != c.want || report.Clean() != (c.want == "") {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
