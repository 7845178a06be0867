package remap_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

// withRelations returns a mapping whose elements a, b and so on have tables of some names, and that has views of others.
func withRelations(tables []string, views ...string) string {
	var elements, definitions []string
	for i, name := range tables {
		elements = append(elements, fmt.Sprintf("%c: {table: %s, format: text}", 'a'+i, name))
	}
	for _, name := range views {
		definitions = append(definitions, name+": {columns: {id: id}}")
	}
	return fmt.Sprintf("{name: n, document: /D, elements: {id: text, %s}, views: {%s}}", strings.Join(elements, ", "), strings.Join(definitions, ", "))
}

func TestATableOrViewMayHaveANameThatPostgreSQLHasChosen(t *testing.T) {
	const document = "<D><id>1</id><a>x</a><b>y</b><c>z</c></D>"
	long := strings.Repeat("é", 31)
	first := withRelations([]string{"item", long})
	for name, mapping := range map[string]string{
		"keys":         withRelations([]string{"item", long, "item_pkey", "document_pkey", "item_pkey_pkey"}),
		"numbered":     withRelations([]string{"line_pkey", "line", "line_pkey1"}),
		"a sequence":   withRelations([]string{"item", long, "item__seq_seq"}),
		"cut names":    withRelations([]string{"item", long, long[:58] + "_pkey", long[:54] + "__seq_seq"}),
		"renamed":      withRelations([]string{"item", "item_pkey"}),
		"to their own": withRelations([]string{"item_pkey", "document_pkey"}),
		"views":        withRelations([]string{"item", long}, "item_pkey", "item__seq_seq"),
		"array types":  withRelations([]string{"renamed_2", "renamed_1", "cascade", "feed"}),
	} {
		for when, before := range map[string]string{"at first": mapping, "later": first} {
			t.Run(name+"/"+when, func(t *testing.T) {
				pgtest.Thorough(t)
				t.Parallel()
				db := newDatabase(t)
				db.apply(before)
				db.ingest(document)
				db.apply(mapping)
				db.equal("export", db.export(store.Selection{}), document)
				db.sql(`insert into n."`+db.parse(mapping).Tables[1].Name+`" (_doc) values (1) returning _seq`, "1000000000")
				db.apply(first)
			})
		}
	}
}

func TestAUsersObjectKeepsItsName(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply(withRelations([]string{"item"}))
	db.query(`create view n.v as select _doc, id from n.document where false; create index i on n.item (a); create type n.t as enum ()`)
	const advice = " has a name that the new mapping uses; rename it, or choose another name in the mapping"
	want := "your index n.i" + advice + "\nyour type n.t" + advice + "\nyour view n.v" + advice
	for _, options := range []remap.Options{{DryRun: true}, {}} {
		db.equal("obstacles", obstacles(db.try(withRelations([]string{"i", "t"}, "v"), options)), want)
	}
}
