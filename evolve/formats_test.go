package evolve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/metadata"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
	"example.com/idocdb/tune"
)

func TestFormatsAsValuesArrive(t *testing.T) {
	t.Parallel()
	many := func(format string) string {
		var texts []string
		for i := range 25 {
			texts = append(texts, fmt.Sprintf(format, i+1))
		}
		return strings.Join(texts, " ")
	}
	for _, c := range []struct {
		name, field string
		batches     []string // each has texts between spaces
		want        string   // the type and the values
		rejected    int
	}{
		{"a whole number, then decimals", "Netto", []string{"9", "10.50"}, "numeric: 9 10.50", 0},
		{"empty, then an amount", "Menge", []string{"", "2"}, "numeric: 2", 0},
		{"empty, then a date", "Foo", []string{"", "n/a", "2026-01-31"}, "text:  n/a 2026-01-31", 0},
		{"a word settles text", "Foo", []string{"9", "DHL", "10.50"}, "text: 9 DHL 10.50", 0},
		{"a number that was a label", "P_2", []string{"2026.015", "FV/7/2026"}, "text: 2026.015 FV/7/2026", 0},
		{"a date gets a time", "Day", []string{"2026-01-31", "2026-02-01T08:00:00"}, "timestamp: 2026-01-31 00:00:00 2026-02-01 08:00:00", 0},
		{"the order of day and month shows late", "Day", []string{"01/02/2026", "13/02/2026"}, "date: 2026-02-01 2026-02-13", 0},
		{"an identifier stays text", "Code", []string{"9", "10.50"}, "text: 9 10.50", 0},
		{"many values are no guess", "Foo", []string{many("%d.5"), "abc"}, "numeric: " + many("%d.5"), 1},
		{"a guess that many values have confirmed", "Foo", []string{"0.5", many("%d.5"), "abc"}, "numeric: 0.5 " + many("%d.5"), 1},
		{"another notation that is certain", "Foo", []string{many("%d.5"), "1000,50 abc"}, "numeric: " + many("%d.5") + " 1000.50", 1},
		{"a word for nothing is NULL", "Amount", []string{many("%d.5"), "n/a"}, "numeric: " + many("%d.5"), 0},
		{"any other word would be missed by a sum", "Amount", []string{many("%d.5"), "ten"}, "numeric: " + many("%d.5"), 1},
		{"a later input that fits the old type counts", "Foo", []string{"", "2026-01-05 4711"}, "text:  2026-01-05 4711", 0},
		{"numbers that turn out to be accounts", "Acct", []string{"1020.01 1103.1 1104.2 1152.1 1153.1", "1102.1.1"}, "text: 1020.01 1103.1 1104.2 1152.1 1153.1 1102.1.1", 0},
		{"an offset gives no stored time a zone", "At", []string{"2026-01-01T20:00:00", "2026-03-01T10:00:00-08:00"}, "timestamp: 2026-01-01 20:00:00", 1},
		{"a notation that would change a stored value", "Amount", []string{"1.250", "1.200,75"}, "numeric: 1.250", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f, rejected := newFeed(t), 0
			for i, batch := range c.batches {
				rejected += f.evolve(fields(i, c.field, strings.Split(batch, " ")...)...).Rejected
			}
			if got := f.values(c.field); got != c.want || rejected != c.rejected {
				t.Errorf("got %s and %d rejects, want %s and %d\n%s", got, rejected, c.want, c.rejected, f.mapping().Source)
			}
		})
	}
}

func TestANewTypeIsAWarning(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve(fields(0, "Netto", "9")...)
	f.expectIn(fmt.Sprint(f.evolve(fields(1, "Netto", "10.50")...).Warnings), "document.netto changes from text to numeric")
}

func TestStoredDocumentsCountWhenAFieldGetsItsColumn(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve("<R><Id>a</Id></R>")
	f.load(fields(0, "NetWeight", "1.250", "1.250")...)
	f.load(fields(1, "Other", slices.Repeat([]string{"x"}, 30)...)...) // so they are not among the latest
	f.evolve(fields(2, "NetWeight", "1.200,75")...)
	f.expect(f.values("NetWeight"), "text: 1.250 1.250 1.200,75")
}

func from(sender, quantity, price string) string {
	return fmt.Sprintf("<R><Seller><Id>%s</Id></Seller><Quantity>%s</Quantity><Price>%s</Price></R>", sender, quantity, price)
}

func TestASendersNewNotation(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve(from("A", "5.000", "9.50"), from("G", "2", "1.250"), from("G", "3", "2.500"))
	o := f.evolve(from("G", "1.250,00", "3.750"), from("D", "2.000,50", "1.500"))
	f.expectIn(o.rejects, `0.xml:1: Quantity: "1.250,00"`, "would become 1250", "documents 2, 3")
	f.expect(f.values("Quantity"), "numeric: 5.000 2 3 2000.50")
	f.expect(f.values("Price"), "numeric: 9.50 1.250 2.500 1500")
}

func TestADocumentIsRejectedIfItsSenderCannotGetItsNotation(t *testing.T) {
	t.Parallel()
	shown := strings.Replace(from("G", "2.500", "1"), "</R>", "<NetAmount>1.200,75</NetAmount></R>", 1) // only a new field shows the notation
	for name, c := range map[string]struct {
		stored  string
		options evolve.Options
	}{
		"would become 1250":     {from("G", "1.250", "2"), evolve.Options{}},
		"(document 1)":          {from("G", "1.250", "2.5"), evolve.Options{}}, // it has used both notations
		"the limit is 1 change": {from("A", "1.250", "2.5"), evolve.Options{Limits: evolve.Limits{Changes: 1}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFeed(t)
			f.evolve(c.stored)
			f.expectIn(f.evolveWith(c.options, shown).rejects, "0.xml:1: Quantity: ", name)
			f.evolve(newField) // this change tries the reject again
			if got := f.values("Quantity"); got != "numeric: 1.250" && (c.options.Limits.Changes == 0 || got != "numeric: 1.250 2500") {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAGuessThatAViewReads(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.check(f.store.Register(t.Context(), f.parse("name: r\ndocument: /R\nevolve: all\nviews: {head: {columns: {n: Netto}}}\nelements: {Netto: guess(text)}")))
	f.evolve(fields(0, "Netto", "9")...)
	f.evolve(fields(1, "Netto", "9.5")...)
	f.expect(f.query("select sum(n) from r.head"), "18.5")
}

func TestWhatIsKnownOfASenderHoldsForLaterColumns(t *testing.T) {
	t.Parallel()
	by := func(sender, content string) string {
		return "<R><Seller><Id>" + sender + "</Id></Seller>" + content + "</R>"
	}
	const comma = "<Amount>1.200,75</Amount>"
	for name, c := range map[string]struct {
		batches    [][]string
		path, want string
	}{
		"a guess that is settled": {[][]string{{by("A", comma+"<Price/>")}, {by("A", "<Price>1.110</Price>")}}, "Price", "numeric: 1110"},
		"a column that another sender adds": {
			[][]string{{by("A", comma)}, {by("B", "<Price>2.50</Price>")}, {by("A", "<Price>1.110</Price>")}}, "Price", "numeric: 2.50 1110",
		},
		"the order of day and month": {
			[][]string{{by("A", "<Day>01/22/2026</Day><DueDate>01/02/2026</DueDate>")}, {by("B", "<DueDate>13/02/2026</DueDate>")}},
			"DueDate", "date: 2026-01-02 2026-02-13",
		},
		"a format that writes NULL": {
			[][]string{{by("A", "")}, {by("A", "<Price>1.200,75</Price>"), by("A", "<Price/>")}}, "Price", "numeric: 1200.75",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFeed(t)
			for _, batch := range c.batches {
				f.expect(f.evolve(batch...).rejects, "")
			}
			f.expect(f.values(c.path), c.want)
			f.expect(f.export(), strings.Join(slices.Concat(c.batches...), ""))
		})
	}
}

func TestARejectedDocumentStillShowsItsSendersNotation(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.check(f.store.Register(t.Context(), f.parse("name: r\ndocument: /R\nelements: {Seller: {elements: {Id: text}}, Quantity: decimal, Price: decimal}")))
	f.evolve(from("C", "1.200,75", "much"), from("C", "2.500", "1"))
	f.expect(f.values("Quantity"), "numeric: 2500")
}

func TestARefusedNotationHoldsForNoOtherSender(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	with := func(sender, content string) string {
		return strings.Replace(from(sender, "1", "1"), "</R>", content+"</R>", 1)
	}
	f.evolve(from("G", "1.250", "1"))
	f.load(with("G", "<NetAmount>1.200,75</NetAmount>"))
	f.evolve(with("A", "<NetAmount>2</NetAmount>"))
	f.evolve(with("A", "<NetAmount>898.000</NetAmount>"))
	f.expect(f.values("NetAmount"), "numeric: 1200.75 2 898.000")
}

func TestADisputedNotationHoldsInLaterRuns(t *testing.T) {
	t.Parallel()
	const all = "select string_agg(quantity::text, ' ' order by _doc) || ' = ' || sum(quantity) from r.document"
	for name, c := range map[string]struct {
		settle func(feed)
		want   string
	}{
		"until the mapping has the notation": {func(f feed) {
			mappings := []*metadata.Mapping{f.mapping()}
			samples, err := evolve.Stored(f.Context(), f.store, mappings)
			f.check(err)
			tuning, err := tune.Tune(f.Context(), mappings, samples, tune.Options{})
			f.check(err)
			_, err = remap.Apply(f.Context(), f.store, tuning.Mappings[0].Result, remap.Options{AllowLoss: true})
			f.check(err)
			f.replay(store.RejectFilter{})
		}, "5.000 1250 7 4.500 1200.75 2500 3500 = 8467.250"},
		"until its rejects are deleted": {func(f feed) { f.query("delete from idocdb.rejects") }, "5.000 1.250 7 4.500 3.500 = 21.250"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFeed(t)
			f.evolve(from("A", "5.000", "9.50"), from("G", "1.250", "2"))
			f.expectIn(f.evolve(from("G", "1.200,75", "2")).rejects, "would become 1250")
			o := f.evolve(from("G", "2.500", "2"), from("G", "7", "2"), from("A", "4.500", "2"))
			f.expectIn(o.rejects, "0.xml:1: Quantity: it would be read as 2.5, but its sender's notation makes it 2500; an earlier reject")
			f.replay(store.RejectFilter{After: 1}) // without the one that shows the notation
			plain, err := inbound.Replay(f.Context(), f.store, store.RejectFilter{}, "", inbound.Options{})
			f.check(err)
			f.expect(fmt.Sprint(plain.Rejected, " ", f.query("select count(*) from idocdb.rejects where cause like 'it would be read as 2.5%'")), "2 1")
			f.expect(f.query(all), "5.000 1.250 7 4.500 = 17.750")
			c.settle(f)
			f.evolve(from("G", "3.500", "2"))
			f.expect(f.query(all), c.want)
		})
	}
}

func TestADisputedNotationHoldsForTheNextRequest(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	intake, err := inbound.NewIntake(t.Context(), f.store, inbound.Options{})
	f.check(err)
	defer intake.Close()
	evolver := evolve.New(f.store, evolve.Options{})
	for _, quantity := range []string{"1.250", "1.200,75", "2.500", "7"} {
		_, _, err := evolver.Receive(t.Context(), intake, inputsOf(from("G", quantity, "2")))
		f.check(err)
	}
	f.expect(f.values("Quantity"), "numeric: 1.250 7")
}

func TestADisputeRejectsNoDocumentOfAnotherSender(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve(from("A", "5.000", "9.50"), from("G", "1.250", "2"))
	f.evolve(from("G", "1.200,75", "2"), from("A", "3", "n/a"))
	f.expect(f.values("Quantity"), "numeric: 5.000 1.250 3")
}

func TestADisputedNotationHoldsForALaterColumn(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	withFee := func(sender, fee string) string {
		return strings.Replace(from(sender, "1", "2"), "</R>", "<Fee>"+fee+"</Fee></R>", 1)
	}
	f.evolve(from("G", "1.250", "2"))
	f.evolve(from("G", "1.200,75", "2"))
	f.expectIn(f.evolve(withFee("G", "2.500"), withFee("A", "4.500")).rejects, "0.xml:1: Fee: it would be read as 2.5")
	f.expect(f.values("Fee"), "numeric: 4.500")
}

func TestTheDocumentThatShowsARefusedNotationIsRejected(t *testing.T) {
	t.Parallel()
	for name, stored := range map[string]string{"in a new field": "", "in a field whose type is open": "<NetAmount/>"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFeed(t)
			f.evolve(strings.Replace(from("G", "1.250", "2"), "</R>", stored+"</R>", 1))
			o := f.evolve(strings.Replace(from("G", "7", "2"), "</R>", "<NetAmount>1.200,75</NetAmount></R>", 1))
			f.expectIn(o.rejects, "0.xml:1: NetAmount: ", "makes it 1200.75", "would become 1250")
			f.evolve(from("G", "2.500", "2"))
			f.expect(f.values("Quantity"), "numeric: 1.250")
		})
	}
}
