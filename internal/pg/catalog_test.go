package pg_test

import (
	"testing"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pgtest"
)

func TestOpenStoreSeesUpdatedMappingSource(t *testing.T) {
	pgtest.Thorough(t)
	s, _, before := openOrder(t, "")
	reworded := "# Checked with purchasing." + orderMapping
	check(t, pg.Of(s).UpdateSource(t.Context(), parse(t, reworded)))

	catalog, err := pg.Of(s).Catalog(t.Context())
	check(t, err)
	if m := catalog.Named(before.Mapping.Name); m.Source != reworded {
		t.Errorf("the catalog has the old words:\n%s", m.Source)
	}
	again, err := pg.Of(s).Catalog(t.Context())
	check(t, err)
	if !again.Equal(catalog) {
		t.Error("a mapping that has not changed was parsed again")
	}
}
