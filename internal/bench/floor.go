package main

import (
	"fmt"
	"strings"
	"time"

	"example.com/idocdb/metadata"
)

// floorOut times psql copying the stored rows out, in order, over one connection.
func (b *bench) floorOut() time.Duration {
	return b.timePsql(b.forTables(`\copy (select * from orders05.NAME order by _doc, _seq) to '` + b.path("NAME") + "'\n"))
}

// floorIn times psql copying the rows of the last floorOut into tables of the same shape, in one transaction.
func (b *bench) floorIn() time.Duration {
	b.createFloor()
	return b.timePsql("begin;\n" + b.forTables(`\copy floor.NAME from '`+b.path("NAME")+"'\n") + "commit;")
}

func (b *bench) createFloor() {
	b.psql("drop schema if exists floor cascade; create schema floor;" +
		b.forTables("create table floor.NAME (like orders05.NAME, primary key (_doc, _seq));") + "checkpoint;")
}

func (b *bench) forTables(template string) string {
	var script strings.Builder
	for _, t := range b.mapping.Tables {
		script.WriteString(strings.ReplaceAll(template, "NAME", t.Name))
	}
	return script.String()
}

// xmltableLoad returns the statement that a SQL developer would write: the server
// reads the files, parses each once into documents, and each table then looks
// only at its parent's fragments. It keeps no identities, originals or residues.
func xmltableLoad(m *metadata.Mapping, folder string) string {
	steps := []string{fmt.Sprintf(
		"files as (select name as _seq, xmlparse(document pg_read_file('%s/' || name)) as node from pg_ls_dir('%[1]s') name)", folder)}
	for _, t := range m.Tables {
		from, path := "files", "/*/IDOC"
		keys := "row_number() over () as _doc, 0 as _seq, 0 as _parent"
		if t.Parent != nil {
			from, path = t.Parent.Name, "/*/"+t.Element.Name
			keys = "p._doc, row_number() over (partition by p._doc order by p._seq, x.n) as _seq, p._seq as _parent"
		}
		names, columns := "_doc, _seq, _parent", "n for ordinality"
		if hasChildTables(m, t) {
			columns += ", node xml path '.'"
		}
		for _, c := range t.Columns {
			field := strings.TrimPrefix(strings.TrimPrefix(c.Element.Path, t.Element.Path), "/")
			names, columns = names+", "+c.Name, fmt.Sprintf("%s, %s %s path '%s'", columns, c.Name, c.Type, field)
		}
		steps = append(steps,
			fmt.Sprintf("%s as materialized (select %s, x.* from %s p, xmltable('%s' passing p.node columns %s) x)", t.Name, keys, from, path, columns),
			fmt.Sprintf("into_%s as (insert into floor.%[1]s (%s) select %[2]s from %[1]s)", t.Name, names))
	}
	return "set work_mem = '256MB'; set jit = off; with " + strings.Join(steps, ",\n") + " select;"
}

func hasChildTables(m *metadata.Mapping, parent *metadata.Table) bool {
	for _, t := range m.Tables {
		if t.Parent == parent {
			return true
		}
	}
	return false
}
