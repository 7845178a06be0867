package metadata

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
)

// Target names an existing table of an application. The zero Target is none.
type Target struct{ Schema, Table string }

// IsSet reports whether t names a table.
func (t Target) IsSet() bool { return t != Target{} }

func (t Target) String() string { return t.Schema + "." + t.Table }

// HasTargets reports whether some rows of m go into existing tables.
func (m *Mapping) HasTargets() bool {
	return slices.ContainsFunc(m.Tables, func(t *Table) bool { return t.Into.IsSet() })
}

// addTarget reads the key into of an element that has a table.
func (b *builder) addTarget(e *Element) {
	if e.spec.Into == "" {
		return
	}
	at := b.origins[e.spec].field("into").value
	schema, table, hasSchema := strings.Cut(e.spec.Into, ".")
	if !hasSchema {
		schema, table = "public", schema
	}
	into := Target{schema, table}
	switch other := slice.Find(b.mapping.Tables, func(t *Table) bool { return t.Into == into }); {
	case schema == "" || table == "":
		b.fail(at, "into names an existing table, as in erp.orders")
	case schema == b.mapping.Name:
		b.fail(at, "the mapping's name is the schema that idocdb creates for it, so it cannot be that of %s; choose another name", into)
	case other != nil:
		b.fail(at, "the table %s already goes into %s, and an export could not tell their rows apart; give one of them no into", other.Name, into)
	}
	e.Table.Into = into
}
