package evolve_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/metadata"
	"example.com/idocdb/remap"
)

// generate returns a document in which each part is rare, repeats seldom, or starts with values that hide its type.
func generate(random *rand.Rand, number int) string {
	one := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	some := func(name string, content func() string) (text string) {
		for range []int{0, 0, 1, 1, 1, 1, 1, 2}[random.IntN(8)] {
			text += fmt.Sprintf("<%s>%s</%[1]s>", name, content())
		}
		return text
	}
	field := func(name string, texts ...string) string { return some(name, func() string { return one(texts...) }) }
	return fmt.Sprintf("<R><Id>%d</Id>", number) +
		field("Netto", "9", "7", "10.50", "") + field("Day", "2026-01-31", "2026-02-28", "") + field("P_2", "2026.015", "FV/7/2026") +
		some("Vat", func() string {
			return field("Amount", "19", "7.5", "1000.25") + some("Part", func() string { return field("Note", "a", "b") + field("Share", "1", "0.5") })
		}) + field(fmt.Sprint("Z", random.IntN(4)), "x") + "</R>"
}

func TestRandomBatchesGiveTheValuesOfOneLoad(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			var messages []string
			for number := range 30 {
				messages = append(messages, generate(random, number))
			}
			whole, parts := newFeed(t), newFeed(t)
			whole.evolve(messages...)
			for rest, n := messages, 0; len(rest) > 0; rest = rest[n:] {
				n = min(1+random.IntN(3), len(rest))
				parts.expect(parts.evolve(rest[:n]...).rejects, "")
			}
			parts.expect(parts.export(), strings.Join(messages, ""))
			for _, e := range whole.mapping().Elements {
				parts.expect(e.Path+" "+parts.values(e.Path), e.Path+" "+whole.values(e.Path))
			}
		})
	}
}

func TestDocumentsKeepTheirOrderAroundAChange(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve(oneGroup)
	fitting := fields(0, "Group", slices.Repeat([]string{"<Name>n</Name>"}, 2500)...) // more than one batch
	messages := slices.Concat(fitting[:1200], []string{twoGroups}, fitting[1200:], []string{"<Other/>", newField})
	o := f.evolve(messages...)
	f.expect(fmt.Sprint(o.Stored, o.Rejected, o.Unmapped, o.Types), "2503 0 0 [other r]")
	if f.export() != oneGroup+strings.Join(messages, "") {
		t.Error("export does not give the inputs in their order")
	}
}

func TestEarlierRejectsAreTriedAgain(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve(oneGroup)
	f.load(twoGroups, "<Other><A>1</A></Other>", "<Third/>")
	o := f.evolve(strings.Replace(twoGroups, "2", "4", 1), "<Other><A>2</A></Other>")
	f.expect(fmt.Sprint(o.Stored, o.Replayed, " ", f.query("select count(*) from idocdb.rejects")), "2 2 1")
}

func TestSeveralRunsAtOnce(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	var runs sync.WaitGroup
	for n := range 8 {
		runs.Go(func() {
			message := fmt.Sprintf("<R><Id>%d</Id><Field%[1]d>x</Field%[1]d>%s</R>", n, strings.Repeat("<Tag>a</Tag>", 1+n%2))
			if report, _, err := evolve.New(f.store, evolve.Options{}).Ingest(t.Context(), inputsOf(message), inbound.Options{}); err != nil || report.Stored != 1 || report.Unmapped > 0 {
				t.Error(report, err)
			}
		})
	}
	runs.Wait()
	f.expect(f.query("select count(*) from idocdb.fields where path ~ '^Field'"), "8")
}

func TestLimits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		limits  evolve.Limits
		message string
	}{
		"the limit is 1 type":           {evolve.Limits{Types: 1}, "<Other/>"},
		"the limit is 2 tables":         {evolve.Limits{Tables: 2}, twoGroups},
		"the limit is 1 change an hour": {evolve.Limits{Changes: 1}, twoGroups},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFeed(t)
			f.evolveWith(evolve.Options{Limits: c.limits}, oneGroup)
			o := f.evolveWith(evolve.Options{Limits: c.limits}, c.message, newField)
			f.expectIn(o.rejects, name)
			f.expect(fmt.Sprint(o.Stored, o.Rejected), "1 1")
		})
	}
}

func TestADryRunPlansAllAndChangesNothing(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve(oneGroup)
	var steps []string
	_, err := evolve.Run(t.Context(), f.store, inputsOf(twoGroups, newField, "<Other/>"), evolve.Options{DryRun: true, Done: func(step *evolve.Step) error {
		steps = append(steps, step.Plan.Steps...)
		return nil
	}})
	f.check(err)
	f.expectIn(strings.Join(steps, "\n"), "drop the column document.group_name", "add the column document.new", "create the schema other")
	f.expect(f.query("select count(*) from idocdb.mappings"), "1")
}

func TestAnEarlierVersionIsBehind(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve(oneGroup)
	first := f.mapping()
	f.evolve(newField)
	f.check(f.store.Register(t.Context(), first))
	apply := func(m *metadata.Mapping, options remap.Options) bool {
		result, err := remap.Apply(t.Context(), f.store, m, options)
		f.check(err)
		return result.Applied
	}
	if apply(first, remap.Options{}) || f.values("New") != "text: x" {
		t.Error("apply has undone a change of evolving")
	}
	second := f.mapping()
	if !apply(first, remap.Options{Force: true}) || f.store.Register(t.Context(), second) == nil {
		t.Error("after an apply, a version from before it must count as changed")
	}
}

func TestAMissingImportIsMappedFromTheSamples(t *testing.T) {
	t.Parallel()
	const schema = `<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:s="urn:s"><import namespace="urn:s" schemaLocation="s.xsd"/>
		<element name="R"><complexType><sequence><element name="Id" type="string"/><element ref="s:Sign"/></sequence></complexType></element></schema>`
	f := newFeed(t)
	first := f.evolve(schema, `<R><Id>1</Id><s:Sign xmlns:s="urn:s"><s:V>x</s:V></s:Sign></R>`)
	second := f.evolve(schema, `<R><Id>2</Id><s:Sign xmlns:s="urn:s"><s:V>y</s:V><s:V>z</s:V></s:Sign></R>`)
	f.expect(f.values("s:Sign/s:V"), "text: x y z")
	f.expect(fmt.Sprint(strings.Count(fmt.Sprint(first, second), "s.xsd"), len(first.Problems)), "1 0")
}

func TestASchemaOfAKnownTypeIsNotCalledUnused(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve(twinSchema, prefixed("<A>1</A>"))
	f.expect(fmt.Sprint(f.evolve(twinSchema, prefixed("<A>2</A>"), "<Other/>").Warnings), "[]")
}
