package workbench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/idocdb/record"
)

func TestFindsTheOffendingFieldInOneLongLine(t *testing.T) {
	text := strings.Repeat("<S><NOTE>soon</NOTE><DAY>20260101</DAY></S>", 20) + "<S><DAY>soon</DAY></S>"
	var got []string
	for _, l := range excerptOf(text, 3, &record.Problem{Line: 3, Path: "S/DAY", Value: "soon"}) {
		if l.Offending {
			for _, span := range l.Spans {
				got = append(got, fmt.Sprint(span.Text, " ", span.Marked))
			}
		}
	}
	if diff := cmp.Diff([]string{"<DAY> false", "soon true", "</DAY> false"}, got); diff != "" {
		t.Error(diff)
	}
}
