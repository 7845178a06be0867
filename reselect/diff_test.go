package reselect_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/reselect"
)

func TestDiff(t *testing.T) {
	read := func(t *testing.T, text string) (content *reselect.Content) {
		t.Helper()
		for input, err := range inbound.Bytes("in.xml", []byte(text)) {
			if err == nil {
				content, err = reselect.Read(nil, input)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		return content
	}
	const one, two = "<IDOC><N>1</N></IDOC>", "<IDOC><N>2</N></IDOC>"
	for name, c := range map[string]struct{ a, b, want string }{
		"markup":   {`<a k="1"><b>&amp;</b><c/></a>`, "<p:a xmlns:p='u' k='1'>\n <!-- x --><b><![CDATA[&]]></b><c></c></p:a>", ""},
		"a value":  {"<a><b>1</b><b>2</b></a>", "<a><b>01</b><b>02</b></a>", `2 b changed "1" "01"`},
		"missing":  {`<a k="1"/>`, "<a/>", `1 @k missing "1" ""`},
		"inserted": {"<a><s><n>1</n></s><s><n>2</n></s></a>", "<a><s><n>0</n></s><s><n>1</n></s><s><n>2</n></s></a>", `1 s added "" "n=0"`},
		"envelope": {"<Z>" + one + "</Z>", "<wrap><Z>" + one + "</Z></wrap>", ""},
		"an IDoc":  {"<Z>" + two + "</Z>", "<Z>" + one + two + "</Z>", `1 . added "" "<IDOC> N=1"`},
		"roots":    {"<a><n>1</n></a>", "<b><n>1</n></b>", `1 . missing "<a> n=1" ""; 1 . added "" "<b> n=1"`},
	} {
		t.Run(name, func(t *testing.T) {
			var lines []string
			for _, f := range reselect.Diff(read(t, c.a), read(t, c.b)) {
				lines = append(lines, fmt.Sprintf("%d %s %s %q %q", f.Count, f.Path, f.Kind, f.Inbound, f.Outbound))
			}
			if got := strings.Join(lines, "; "); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
