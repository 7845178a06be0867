package reselect_test

import (
	"fmt"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/reselect"
	"example.com/idocdb/store"
)

func TestTooWideAFormatIsAFindingAtItsField(t *testing.T) {
	t.Parallel()
	m, err := metadata.Parse("mapping.yaml", []byte(`
name: note
idoc: NOTE01
elements:
  EDI_DC40: {elements: {TABNAM: text, MANDT: text, DOCNUM: text, IDOCTYP: text}}
  E1NOTE:
    elements:
      NO: {format: leading_zeros(6), width: 4}
      DAY: {format: 'date(null="00000000")', width: 4}
      PRICE: {format: decimal(scale=2), width: 6}
`), metadata.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := store.Connect(t.Context(), pgtest.URL(t), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	text := fmt.Sprintf("%-39sNOTE01\n%-63s7       1.5\n", "EDI_DC40", "E1NOTE")
	report, err := reselect.Run(t.Context(), s, []*metadata.Mapping{m}, inbound.Bytes("in.txt", []byte(text)), reselect.Options{})
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for _, f := range report.Findings {
		found[f.Path] = fmt.Sprintf("%s %s>%s:%d", f.Kind, f.Inbound, f.Outbound, f.Line)
	}
	const want = "map[E1NOTE/DAY:added >00000000:2 E1NOTE/NO:changed 7>000007:2 E1NOTE/PRICE:changed 1.5>1.50:2]"
	if got := fmt.Sprint(found); got != want || report.Rejected != 0 || report.Restored != 1 {
		t.Errorf("%s, in %+v", got, report)
	}
}
