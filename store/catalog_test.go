package store_test

import "testing"

func TestOpenStoreSeesRewordedMapping(t *testing.T) {
	s, _, before := openOrder(t, "")
	reworded := "# Checked with purchasing." + orderMapping
	check(t, s.Reword(t.Context(), parse(t, reworded)))

	catalog, err := s.Catalog(t.Context())
	check(t, err)
	if m := catalog.Named(before.Mapping.Name); m.Source != reworded {
		t.Errorf("the catalog has the old words:\n%s", m.Source)
	}
	again, err := s.Catalog(t.Context())
	check(t, err)
	if !again.Equal(catalog) {
		t.Error("a mapping that has not changed was parsed again")
	}
}
