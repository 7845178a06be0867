package tune_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
)

// sentBy returns a message for each "sender:text". The sender comes after the field.
func sentBy(field, sent string) (messages []string) {
	for part := range strings.FieldsSeq(sent) {
		sender, text, _ := strings.Cut(part, ":")
		messages = append(messages, fmt.Sprintf("<d><%s>%s</%[1]s><Seller><Id>%[3]s</Id></Seller></d>", field, text, sender))
	}
	return messages
}

// readFrom returns the value of each "sender:text".
func readFrom(m *metadata.Mapping, field, sent string) string {
	var values []string
	for part := range strings.FieldsSeq(sent) {
		name, text, _ := strings.Cut(part, ":")
		sender, e := m.SenderOf(func(*metadata.Element) formatter.Value { return formatter.Of(name) }), m.Find(field)
		values = append(values, describe(e, sender.Format(e.Column.Format), text))
	}
	return strings.Join(values, " ")
}

func TestEvidenceIsWeighedForEachSender(t *testing.T) {
	t.Parallel()
	const seller = "  Seller: {elements: {Id: text}}\n"
	for _, c := range []struct {
		name, field, mapping string // without a mapping, one is inferred
		sent, later, want    string
	}{
		{"thousands", "Price", "", "A:5.000 G:1.250,00 G:1.250 G:2.500", "N:5.000 N:1.250,00 A:1,250", "5.000 1250.00 1250 2500 5.000 ! !"},
		{"one sender says nothing of the next", "Price", "", "G:1.250,00", "G:1.250 N:1.250", "1250.00 1250 1.250"},
		{"a comma alone", "Price", "", "A:5.000 A:2,5 B:2,5 B:1,250", "B:1.250", "5.000 2.5 2.5 1.250 !"},
		{"both kinds of thousands", "Price", "", "U:1,720.00 U:1,650 G:1,5 G:1,650 N:1,650", "", "1720.00 1650 1.5 1.650 !"},
		{"a sender who writes both", "Price", "", "G:1.250,00 G:2.5 G:1.250", "", "1250.00 2.5 !"},
		{"odd names", "Price", "", "${X}:1.250,00 #a/b:1,5 no:2,5", "${X}:1.250", "1250.00 1.5 2.5 1250"},
		{
			"day and month", "Due", "", "E:15/03/2026 E:01/02/2026 U:03/15/2026 U:01/02/2026", "N:01/02/2026 N:02/13/2026 E:02/13/2026",
			"2026-03-15 2026-02-01 2026-03-15 2026-01-02 ! 2026-02-13 !",
		},
		{
			"an open order", "Due", "", "E:15/03/2026 E:16/03/2026 E:17/03/2026 E:01/02/2026 N:01/02/2026", "",
			"2026-03-15 2026-03-16 2026-03-17 2026-02-01 NULL",
		},
		{"points", "DueDate", "", "E:15.03.2026 N:01.02.2026", "", "2026-03-15 2026-02-01"},
		{
			"both orders from an unknown sender", "Due", "", ":15/03/2026 :16/03/2026 :03/17/2026 :02/02/2026 :01/02/2026", "",
			"2026-03-15 2026-03-16 2026-03-17 2026-02-02 NULL",
		},

		{
			"a later sender under both orders", "Due", "elements:\n  Due: date(\"DD/MM/YYYY\") or date(\"MM/DD/YYYY\")\n" + seller,
			"E:15/02/2026 E:01/02/2026", "N:01/02/2026", "2026-02-15 2026-02-01 !",
		},
		{"a comma takes no stored point away", "Price", "elements:\n  Price: decimal\n" + seller, "F:1000,50 F:1,250", "F:10.50 F:5.000", "1000.50 1.250 10.50 5.000"},
		{"nor do thousands", "Price", "elements:\n  Price: decimal\n" + seller, "G:1.000,50", "G:10.50", "1000.50 10.50"},
		{"implied decimals stay", "Price", "elements:\n  Price: decimal(implied=2)\n" + seller, "C:500 C:1.311,20", "", "5.00 1311.20"},
		{"so does the guard against codes", "Foo", "elements:\n  Foo: decimal(zeros=\"reject\")\n" + seller, "G:7 G:1.200,50", "G:007", "7 1200.50 !"},
		{"a new sender", "Price", "elements:\n  Price: decimal\n" + seller, "A:5.000 G:1.250,00 G:1.250", "N:1.250", "5.000 1250.00 1250 1.250"},
		{
			"a sender with another order", "Due", "elements:\n  Due: date(\"DD/MM/YYYY\")\n" + seller,
			"E:01/02/2026 U:03/15/2026 U:01/02/2026", "", "2026-02-01 2026-03-15 2026-01-02",
		},
		{
			"a sender with a point", "Price", "elements:\n  Price: decimal(point=\",\", group=\".\")\n" + seller,
			"G:1.250 U:2.5 U:1.250", "", "1250 2.5 1.250",
		},
		{
			"beside a sender that the mapping has", "Price",
			"formatters: {N: decimal}\nsenders: {cents: {when: {Seller/Id: [C, D]}, formatters: {N: decimal(implied=2)}}}\nelements:\n  Price: N\n" + seller,
			"C:250 C:n/a G:1.250,00 A:250", "D:1 G:1.250 A:1.250", "2.50 NULL 1250.00 250 0.01 1250 1.250",
		},
		{
			"with a formatter that others share", "Price",
			"formatters: {N: decimal}\nsenders: {cents: {when: {Seller/Id: C}, formatters: {N: trim | decimal(implied=2)}}}\nelements:\n  Price: N\n  Tax: N\n" + seller,
			"G:1.250,00 A:1.5 A:2,5", "C:250 G:1.250", "1250.00 1.5 2.5 2.50 1250",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			messages := sentBy(c.field, c.sent)
			m := infer(t, messages...).Mappings[0]
			if c.mapping != "" {
				m = parseMapping(t, mappingTop+c.mapping)
			}
			tuned := tuneOnce(t, m, messages...).Mappings[0]
			if got := readFrom(tuned.Result, c.field, c.sent+" "+c.later); got != c.want || c.mapping == "" && len(tuned.Changes) > 0 {
				t.Errorf("got %s, want %s\n%s\n%s", got, c.want, m.Source, tuned.Result.Source)
			}
			if tax := tuned.Result.Find("Tax"); tax != nil && readFrom(tuned.Result, "Tax", "C:250 G:1.250 A:1.250") != "2.50 1250 1.250" {
				t.Errorf("another field is misread by\n%s", tuned.Result.Source)
			}
		})
	}
}

func TestANewFieldGetsTheNotationOfItsSender(t *testing.T) {
	t.Parallel()
	m := parseMapping(t, mappingTop+"elements: {Seller: {elements: {Id: text}}}")
	const sent = "A:5.000 G:1.250,00 G:1.250"
	tuning := tuneWith(t, evolving, []*metadata.Mapping{m}, sentBy("Price", sent)...)
	if got := readFrom(tuning.Mappings[0].Result, "Price", sent); got != "5.000 1250.00 1250" {
		t.Errorf("got %s with\n%s", got, tuning.Mappings[0].Result.Source)
	}
}

func TestAHabitHoldsForAllFieldsOfASender(t *testing.T) {
	t.Parallel()
	const lines = "<Line><Product><SellerAssignedID>7</SellerAssignedID></Product></Line>"
	var messages []string
	for _, sent := range [][3]string{{"A", "5.000", "9.50"}, {"G", "1.250", "1.250,00"}, {"H", "2", "3.000,10"}} {
		messages = append(messages, fmt.Sprintf("<d>%s<Qty>%s</Qty><Price>%s</Price><Seller><Id>%s</Id></Seller></d>", lines, sent[1], sent[2], sent[0]))
	}
	plain := parseMapping(t, mappingTop+"formatters: {N: decimal}\nelements: {Qty: N, Price: N, Seller: {elements: {Id: text}}}")
	for _, m := range []*metadata.Mapping{infer(t, messages...).Mappings[0], tuneOnce(t, plain, messages...).Mappings[0].Result} {
		if got := readFrom(m, "Qty", "A:5.000 G:1.250 H:1.250"); got != "5.000 1250 1250" || len(m.Senders) != 1 || m.SenderFields[0].Path != "Seller/Id" {
			t.Errorf("got %s with\n%s", got, m.Source)
		}
	}
	if m := infer(t, "<d><Qty>1.250</Qty><Price>1.250,00</Price></d>").Mappings[0]; readFrom(m, "Qty", ":1.250") != "1250" {
		t.Errorf("without a sender, the mapping is\n%s", m.Source)
	}
}
