package outbound_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/idocdb/finding"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

func TestVerify(t *testing.T) {
	edited := func(note string, changes ...finding.Finding) outbound.Verification {
		return outbound.Verification{
			Documents: 2, Intact: 1, Edited: 1,
			Changed: []outbound.Changed{{ID: 2, Mapping: "bill", Key: "b", Changes: changes, Note: note}},
		}
	}
	const raise = `update bill.line set amount = 3 where _doc = 2;`
	for name, c := range map[string]struct {
		edit string
		want outbound.Verification
	}{
		"an update that changes nothing": {`update bill.line set amount = amount`, outbound.Verification{Documents: 2, Intact: 2}},
		"a new value":                    {raise, edited("", finding.Finding{Count: 1, Path: "line/amount", Kind: "changed", Inbound: "2.00", Outbound: "3.00", Line: 3, Row: "line", Place: "/line[1]/amount[1]"})},
		"a value set to NULL":            {`update bill.document set id = null where _doc = 2`, edited("", finding.Finding{Count: 1, Path: "id", Kind: "missing", Inbound: "b", Line: 3})},
		"no original":                    {raise + `delete from idocdb.originals`, edited("there is no original to compare it with")},
		"a document written in SQL":      {`insert into bill.document default values`, outbound.Verification{Documents: 2, Intact: 2, Authored: 1}},
		"a deleted document": {`delete from bill.document where _doc = 2`, outbound.Verification{
			Documents: 2, Intact: 1, Missing: 1, Changed: []outbound.Changed{{ID: 2, Mapping: "bill", Key: "b", Missing: true}},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			db := newBills(t)
			db.query(c.edit)
			got, err := outbound.Verify(t.Context(), db.store, store.Selection{}, outbound.Options{})
			db.check(err)
			if diff := cmp.Diff(c.want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Error(diff)
			}
		})
	}
}
