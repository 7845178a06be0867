package reselect_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/idocdb/finding"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/reselect"
	"example.com/idocdb/store"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const mapping = `
name: sample
document: //s
key: [id]
elements:
  id: text
  no: ITEM_NO
  day: {format: date, invalid: keep}
  odd: {format: integer, irregular: true}
  short: substring(2)
  tight: strip_blanks | ITEM_NO
  head: {elements: {"@v": {fixed: "1"}, name: text}}
`

// newRunner returns a function that tries mapping on a message, in a database without a catalog.
func newRunner(t *testing.T) func(*testing.T, string, reselect.Options) *reselect.Report {
	return newRunnerFor(t, mapping)
}

func newRunnerFor(t *testing.T, source string) func(*testing.T, string, reselect.Options) *reselect.Report {
	m, err := metadata.Parse("mapping.yaml", []byte(source), metadata.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := store.Connect(t.Context(), pgtest.URL(t), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return func(t *testing.T, message string, options reselect.Options) *reselect.Report {
		t.Helper()
		report, err := reselect.Run(t.Context(), s, []*metadata.Mapping{m}, inbound.Bytes("in.xml", []byte(message)), options)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
}

func TestGradesAndFindings(t *testing.T) {
	t.Parallel()
	run := newRunner(t)
	for _, c := range []struct {
		name, content string
		grade         reselect.Grade
		restored      bool
		findings      []string // kind path inbound>outbound
	}{
		{"identical", `<no>000010</no>`, reselect.Identical, true, nil},
		{"markup", `<!-- c --><id>&#49;</id>`, reselect.Equivalent, true, nil},
		{"irregular", `<odd>07</odd>`, reselect.Accepted, true, []string{"changed odd 07>7"}},
		{"cut", `<short>abc</short>`, reselect.Accepted, false, []string{"cut short abc>ab"}},
		{"a cut does not hide a wrong format", `<tight>1 0</tight>`, reselect.Different, false, []string{"cut tight 1 0>10", "changed tight 10>000010"}},
		{"written differently", `<no>10</no>`, reselect.Different, true, []string{"changed no 10>000010"}},
		{"dropped", `<day>00000000</day>`, reselect.Different, true, []string{"missing day 00000000>"}},
		{"added", `<head><name>a</name></head>`, reselect.Different, true, []string{"added head/@v >1"}},
		{"order", `<no>000010</no><id>1</id>`, reselect.Different, true, []string{"order ."}},
		{"namespace", `<id xmlns="urn:x">1</id>`, reselect.Different, true, []string{"namespace id urn:x>"}},
		{"unmapped", `<z>a</z>`, reselect.Different, true, []string{"unmapped z a>"}},
		{"the finding is at a wrapper's child", `<head v="1"><z>a</z></head>`, reselect.Different, true, []string{"unmapped head/z a>"}},
		{"kept though invalid", `<day>soon</day>`, reselect.Different, true, []string{"invalid day soon>"}},
		{"invalid", `<no>ten</no>`, reselect.Rejected, false, []string{"invalid no ten>"}},
		{"repeated", `<id>1</id><id>2</id>`, reselect.Rejected, false, []string{"repeated id >"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var result *reselect.Result
			report := run(t, "<s>"+c.content+"</s>", reselect.Options{Each: func(r *reselect.Result) error {
				result = r
				return nil
			}})
			var findings []string
			for _, f := range result.Findings {
				text := fmt.Sprintf("%s %s", f.Kind, f.Path)
				if f.Kind != finding.Order {
					text += " " + f.Inbound + ">" + f.Outbound
				}
				findings = append(findings, text)
			}
			if result.Grade != c.grade || result.Restored != c.restored || !slices.Equal(findings, c.findings) {
				t.Errorf("got %s, restored %t, %q", result.Grade, result.Restored, findings)
			}
			if clean := c.grade != reselect.Different && c.grade != reselect.Rejected; report.Clean() != clean || clean != (len(report.Findings) == 0) {
				t.Errorf("the report is %+v", report)
			}
		})
	}
}

func TestReportGroupsFindingsAndIgnoresIdentity(t *testing.T) {
	t.Parallel()
	r := newRunner(t)(t, `<all>
<s><id>1</id><z/></s>
<s><id>1</id><no>10</no></s>
<s><id>1</id><no>20</no></s>
<s><id>1</id><odd>01</odd></s>
<s><id>1</id></s>
<s><id>1</id></s>
</all>`, reselect.Options{})
	if r.Documents != 6 || r.Different != 3 || r.Accepted != 1 || r.Identical != 2 || r.Restored != 6 || len(r.Findings) != 2 || len(r.Tolerated) != 1 {
		t.Fatalf("got %+v", r)
	}
	if f := r.Findings[0]; f.Path != "no" || f.Count != 2 || f.Inbound != "10" || f.File != "in.xml" || f.Line != 3 || f.Format != "ITEM_NO" {
		t.Errorf("the first finding is %+v", f)
	}
}
