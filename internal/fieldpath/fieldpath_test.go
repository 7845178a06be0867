package fieldpath_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/idocdb/internal/fieldpath"
)

func TestCut(t *testing.T) {
	t.Parallel()
	written, value, errCut := fieldpath.CutAssignment(`/a:B[ C/@d = x y, "1,]" ,][not(.='')]/E= a=b `)
	path, err := fieldpath.Parse(written)
	field := func(names ...string) (e fieldpath.Expression) {
		for _, name := range names {
			e.Path.Steps = append(e.Path.Steps, fieldpath.Step{Name: name})
		}
		return e
	}
	want := fieldpath.Path{FromRoot: true, Steps: []fieldpath.Step{{Name: "a:B", Conditions: []fieldpath.Condition{
		{Subject: field("C", "@d"), Values: []string{"x y", "1,]", ""}}, {Not: true, Subject: field("."), Values: []string{""}},
	}}, {Name: "E"}}}
	if diff := cmp.Diff(want, path); diff != "" || value != " a=b " || errCut != nil || err != nil {
		t.Errorf("the value is %q, the errors %v and %v, and (-want +got):\n%s", value, errCut, err, diff)
	}
}

func TestExpressions(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"A or /B or sum(C, ../order)":       "",
		"or or or":                          "",
		"A[not(sum(B) or C<0)][D=/E[F=1]]":  "",
		"":                                  "expected a name, but the text ends",
		"A B":                               `expected the end at "B"`,
		"A//B":                              `expected a name at "/B"`,
		"A[1]":                              "expected a name",
		"A[B]":                              "expected a condition",
		"A[B=1 or B=2]":                     "write [A=1,2]",
		"A[B==1]":                           "is no value",
		"A[B<1]":                            "expected 0",
		"A[sum(B)=1]":                       "expected a condition",
		"A[B='x]":                           "expected a closing",
		"A[not(B=1]":                        `expected ")"`,
		"sum(A":                             `expected ")"`,
		"or(A)":                             "expected the end",
		strings.Repeat("A[", 1000):          "fewer brackets",
		strings.Repeat("A[B=/", 1000):       "fewer brackets",
		strings.Repeat("A/", 500_000) + "A": "",
	} {
		if _, err := fieldpath.ParseExpression(text); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

func TestHolds(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		path  string
		texts []string
		want  bool
	}{
		{"A[B=x,y]", []string{"z", " y "}, true}, {"A[B=x]", nil, false}, {"A[B=]", nil, true}, {"A[not(B=x)]", nil, true}, {"A[not(B=x)]", []string{"x"}, false},
	} {
		if path, err := fieldpath.Parse(c.path); err != nil || path.Steps[0].Conditions[0].Holds(c.texts) != c.want {
			t.Errorf("%s of %q: want %t; the error is %v", c.path, c.texts, c.want, err)
		}
	}
}

func TestAKeyTakesOnlyItsOwnCondition(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"A[B=1]": "A[B=1]", "A[/B=1]": "A", "A[B[C=2]=1]": "A", "A[not(B=1)]": "A"} {
		path, err := fieldpath.Parse(text)
		found, rest := fieldpath.Follow(path.Steps[0], func(key string) *string { return &key })
		if err != nil || *found != want || (len(rest) == 0) != (want == text) {
			t.Errorf("%s: found %s with %d conditions left, want %s; the error is %v", text, *found, len(rest), want, err)
		}
	}
}
