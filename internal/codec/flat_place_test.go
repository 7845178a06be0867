package codec_test

import (
	"strings"
	"testing"

	"example.com/idocdb/internal/codec"
)

// tablesOf returns the tables of the first document's rows, below its own.
func tablesOf(rows string) string {
	var tables []string
	for _, row := range strings.Split(rows, "\n")[1:] {
		table, _, _ := strings.Cut(row, "/")
		tables = append(tables, table)
	}
	return strings.Join(tables, " ")
}

func TestSegmentWithTwoPlaces(t *testing.T) {
	t.Parallel()
	const byNumbers, byOrder = "item item_text header_text", "item item_text item_text"
	level := func(level string) string { return "            " + level }
	for _, c := range []struct{ name, item, first, second, want string }{
		{"both numbers", numbers(1, 0, 2), numbers(2, 1, 3), numbers(3, 0, 2), byNumbers},
		{"both are the item's", numbers(1, 0, 2), numbers(2, 1, 3), numbers(3, 1, 3), byOrder},
		{"both are the header's", numbers(1, 0, 2), numbers(2, 0, 2), numbers(3, 0, 2), "item header_text header_text"},
		{"SAP's first level", numbers(1, 0, 1), numbers(2, 0, 2), numbers(3, 0, 2), "item header_text header_text"},
		{"only PSGNUM", numbers(1, 0, 0), numbers(2, 1, 0), numbers(3, 0, 0), byNumbers},
		{"one HLEVEL for the type", numbers(1, 0, 2), numbers(2, 1, 3), numbers(3, 0, 3), byNumbers},
		{"only HLEVEL", level("02"), level("03"), level("02"), byNumbers},
		{"PSGNUM is always 0", numbers(1, 0, 2), numbers(2, 0, 3), numbers(3, 0, 2), byNumbers},
		{"blank", "", "", "", byOrder},
		{"all zeros", numbers(0, 0, 0), numbers(0, 0, 0), numbers(0, 0, 0), byOrder},
		{"counters", numbers(9, 9, 9), numbers(10, 10, 10), numbers(11, 0, 11), byOrder},
	} {
		text := lines(control(1), data("Z1ITEM", c.item, "Alder"), data("Z1TEXT", c.first, "one"), data("Z1TEXT", c.second, "two"))
		l := load(t, newSet(t, salesMapping), text)
		if got := tablesOf(l.rows()); got != c.want || l.export() != text {
			t.Errorf("%s: %s, want %s; exported\n%s", c.name, got, c.want, l.export())
		}
	}
}

func TestNumbersThatOrphanARecordDoNotCount(t *testing.T) {
	t.Parallel()
	text := lines(control(1), data("Z1ITEM", numbers(1, 0, 2), "Alder"), data("Z1TEXT", numbers(2, 0, 2), "x"), data("Z1DATE", numbers(3, 0, 2), "x"))
	if got := tablesOf(load(t, newSet(t, salesMapping), text).rows()); got != "item item_text item_date" {
		t.Error(got)
	}
}

func TestHeaderTextFromXMLReloads(t *testing.T) {
	t.Parallel()
	set := newSet(t, salesMapping)
	text, err := load(t, set, parcelXML("", "<Z1ITEM><NAME>Alder</NAME></Z1ITEM><Z1TEXT><LINE>x</LINE></Z1TEXT>")).as(codec.Flat)
	check(t, err)
	if got := tablesOf(load(t, set, text).rows()); got != "item header_text" {
		t.Error(got)
	}
}

func TestNewPlaceTakesStoredRecordsIfItCan(t *testing.T) {
	t.Parallel()
	const place = "\n  Z1TEXT: {table: header_text, "
	before := strings.Replace(salesMapping, place, "\n  Z1OTHER: {table: other, ", 1)
	text := lines(control(1), item(1, 1), recordOf(1, 2, "Z1TEXT", "one"), recordOf(1, 3, "Z1TEXT", "two"))
	for mapping, want := range map[string]string{
		salesMapping: "item header_text header_text",
		strings.Replace(salesMapping, place, "\n  Z1TEXT: {", 1): "item item_text item_text", // it has room for only one
	} {
		if rows, problem := load(t, newSet(t, before), text).convert(mapping); problem != nil || tablesOf(rows) != want {
			t.Errorf("%v: %s, want %s", problem, rows, want)
		}
	}
}
