package remap_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/idocdb/evolve"
	"example.com/idocdb/formatter"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

type upperCase struct{}

func (upperCase) Cut(text string) formatter.Value { return formatter.Of(strings.ToUpper(text)) }

// openCustom opens the database as a program that has steps of its own.
func (db *database) openCustom(t *testing.T) (*store.Store, *formatter.Registry) {
	t.Helper()
	registry := formatter.NewRegistry()
	db.check(registry.Register(formatter.Step{Name: "upper", Text: func(formatter.Args) (formatter.Cutter, error) { return upperCase{}, nil }}))
	db.check(registry.Register(formatter.Step{Name: "our_day", Typed: func(formatter.Args) (formatter.Formatter, error) {
		return registry.Compile("date", nil)
	}}))
	custom, err := store.Open(t.Context(), db.url, store.Options{Registry: registry})
	db.check(err)
	t.Cleanup(custom.Close)
	return custom, registry
}

// withCustomSteps has another program store a document under a format, beside the orders.
func withCustomSteps(t *testing.T, format string) *database {
	t.Helper()
	db := newOrders(t)
	custom, registry := db.openCustom(t)
	m, err := metadata.Parse("c.yaml", []byte(customMapping(format)), metadata.Options{Registry: registry})
	db.check(err)
	db.check(custom.Register(t.Context(), m))
	_, err = inbound.Ingest(t.Context(), custom, inbound.Bytes("c.xml", []byte("<c><v>20260131</v></c>")), inbound.Options{})
	db.check(err)

	db.equal("other types", fmt.Sprint(db.ingest("<order><id>4</id></order>").Stored), "1")
	db.equal("this type", fmt.Sprint(db.ingest("<c><v>20260201</v></c>").Rejected), "1")
	db.sql("select cause ~ 'the step (upper|our_day), which this program lacks' from idocdb.rejects", "t")
	return db
}

func customMapping(format string) string {
	return "{name: c, document: /c, elements: {v: '" + format + "'}}"
}

func TestAMissingTextStepStopsOnlyLoading(t *testing.T) {
	pgtest.Thorough(t)
	db := withCustomSteps(t, "upper | date")
	db.equal("export", db.export(store.Selection{Type: "c"}), "<c><v>20260131</v></c>")
	db.apply(customMapping("date"))
	db.equal("afterwards", fmt.Sprint(db.ingest("<c><v>20260201</v></c>").Stored), "1")
	db.sql("select v from c.document order by 1", "2026-01-31\n2026-02-01")
}

func TestAMissingTypedStepIsReplacedOnlyWithPermission(t *testing.T) {
	pgtest.Thorough(t)
	db := withCustomSteps(t, "our_day")
	report, err := outbound.Export(t.Context(), db.store, store.Selection{}, outbound.Stream(io.Discard), outbound.Options{})
	db.check(err)
	db.equal("exported and failed", fmt.Sprint(report.Documents, len(report.Failures)), "4 1")
	verified, err := outbound.Verify(t.Context(), db.store, store.Selection{}, outbound.Options{})
	db.check(err)
	db.equal("intact, edited, unchecked and clean", fmt.Sprint(verified.Intact, verified.Edited, verified.Unchecked, verified.Clean()), "3 1 1 false")

	repaired := customMapping(`date("iso")`)
	if refusal := obstacles(db.try(repaired, remap.Options{})); !strings.Contains(refusal, "our_day") || !strings.Contains(refusal, "--allow-loss") {
		t.Errorf("the obstacles are %q", refusal)
	}
	db.equal("obstacles", obstacles(db.try(repaired, remap.Options{AllowLoss: true})), "")
	db.sql("select v + 1 from c.document", "2026-02-01")
	db.equal("export", db.export(store.Selection{Type: "c"}), "<c><v>2026-01-31</v></c>")
}

func TestAMissingStepLetsOtherTypesEvolve(t *testing.T) {
	pgtest.Thorough(t)
	for _, format := range []string{"upper | date", "our_day"} {
		t.Run(format, func(t *testing.T) {
			db := withCustomSteps(t, format)
			run := func(s *store.Store, input, want string) {
				t.Helper()
				var outcomes []string
				result, err := evolve.Run(t.Context(), s, inbound.Bytes("in.xml", []byte(input)), evolve.Options{Done: func(step *evolve.Step) error {
					outcomes = append(outcomes, step.Mapping.Name)
					return nil
				}})
				db.check(err)
				for _, problem := range result.Problems {
					outcomes = append(outcomes, problem.Cause)
				}
				db.equal(input, strings.Join(outcomes, ", "), want)
			}
			run(db.store, "<order><id>5</id><added>a</added></order>", "o")
			run(db.store, "<new><added>a</added></new>", "new")

			const wider = "<c><v>20260201</v><added>a</added></c>"
			const schema = `<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="c"><complexType><sequence>
				<element name="added" type="string"/></sequence></complexType></element></schema>`
			const extended = "select table_schema from information_schema.columns where column_name = 'added' order by 1"
			refusal := "the mapping c stays as it is, because it uses the step " + strings.Fields(format)[0] + ", which this program lacks"
			run(db.store, wider, refusal)
			run(db.store, schema, refusal)
			db.sql(extended, "new\no")

			custom, _ := db.openCustom(t)
			run(custom, wider, "c")
			db.sql(extended, "c\nnew\no")
		})
	}
}
