package sqlname_test

import (
	"strings"
	"testing"

	"example.com/idocdb/internal/sqlname"
)

func TestDefault(t *testing.T) {
	t.Parallel()
	for local, want := range map[string]string{
		"IssueDate": "issue_date", "currencyID": "currency_id", "UBLVersionID": "ubl_version_id", "Line1Text": "line1_text",
		"E1EDP01": "e1edp01", "SPRAS_ISO": "spras_iso", "_-POSDW_-E1X": "posdw_e1x", "a.b-c": "a_b_c", "Größe": "größe", "_": "field",
	} {
		if got := sqlname.Default(local); got != want {
			t.Errorf("Default(%q) = %q, want %q", local, got, want)
		}
	}
}

func TestNameChecks(t *testing.T) {
	t.Parallel()
	type verdict struct{ Column, Schema, Reserved bool }
	for name, want := range map[string]verdict{
		"posex":                 {Column: true, Schema: true},
		strings.Repeat("a", 63): {Column: true, Schema: true},
		"order":                 {Column: true, Schema: true, Reserved: true},
		"public":                {Column: true},
		"idocdb":                {Column: true},
		"pg_temp":               {Column: true},
		"xmin":                  {Schema: true},
		strings.Repeat("ä", 32): {},
		"":                      {},
		"_doc":                  {},
		"a\nb":                  {},
	} {
		got := verdict{sqlname.Check(name) == nil, sqlname.CheckSchema(name) == nil, sqlname.IsReserved(name)}
		if got != want {
			t.Errorf("%q: got %+v, want %+v", name, got, want)
		}
	}
}
