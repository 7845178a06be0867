package main

import (
	"fmt"
	"path"
	"strings"

	"example.com/idocdb/metadata"
)

// copyOut has psql copy the stored rows out, in order, over one connection.
func (b *bench) copyOut(m *metadata.Mapping) result {
	return b.sql(forTables(m, `\copy (select * from SCHEMA.NAME order by _doc, _seq) to '`+b.path("NAME")+"'\n"))
}

// copyIn has psql copy the rows of the last copyOut into tables with the same indexes, in one transaction.
func (b *bench) copyIn(m *metadata.Mapping) result {
	b.sql(baselineTables(m))
	return b.sql("begin;\n" + forTables(m, `\copy baseline.NAME from '`+b.path("NAME")+"'\n") + "commit;")
}

func baselineTables(m *metadata.Mapping) string {
	return "drop schema if exists baseline cascade; create schema baseline;" +
		forTables(m, "create table baseline.NAME (like SCHEMA.NAME including indexes);") + "checkpoint;"
}

func forTables(m *metadata.Mapping, template string) string {
	var script strings.Builder
	for _, t := range m.Tables {
		script.WriteString(strings.NewReplacer("SCHEMA", m.Name, "NAME", t.Name).Replace(template))
	}
	return script.String()
}

// xmltableLoad returns the statements that a SQL developer would write: the server
// reads the files, and each table takes its rows from each packet in one pass.
// It keeps no identities, originals or residues.
func xmltableLoad(m *metadata.Mapping, folder string) string {
	var script strings.Builder
	fmt.Fprintf(&script, `set jit = off; begin;
		create temporary table packets (packet xml); alter table packets alter packet set storage external;
		insert into packets select xmlparse(document pg_read_file('%s/' || name)) from pg_ls_dir('%[1]s') name;`, folder)
	for _, t := range m.Tables {
		names, columns := "", "_doc bigint path 'ancestor-or-self::IDOC/EDI_DC40/DOCNUM', _seq for ordinality, _parent integer path '0'"
		if t.Parent != nil && t.Parent.Parent != nil {
			columns = strings.Replace(columns, "'0'", "'count(../preceding-sibling::"+t.Parent.Element.Name+") + 1'", 1)
		}
		for _, c := range t.Columns {
			field := strings.TrimPrefix(strings.TrimPrefix(c.Element.Path, t.Element.Path), "/")
			names, columns = names+", "+c.Name, fmt.Sprintf("%s, %s %s path '%s'", columns, c.Name, c.Type, field)
		}
		fmt.Fprintf(&script, "insert into baseline.%s (_doc, _seq, _parent%s) select x.* from packets, xmltable('%s' passing packet columns %s) x;\n",
			t.Name, names, path.Join("/*/IDOC", t.Element.Path), columns)
	}
	return script.String() + "commit;"
}
