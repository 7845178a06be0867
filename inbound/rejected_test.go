package inbound_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/record"
)

func TestUsersRuleRefusesOneDocument(t *testing.T) {
	pgtest.Thorough(t)
	for name, rule := range map[string]string{
		"check": `alter table note.document add constraint rule check (text <> 'bad')`,
		"deferred foreign key": `create table allowed (text text primary key); insert into allowed values ('a');
			alter table note.document add constraint rule foreign key (text) references allowed initially deferred`,
		"trigger": `create function refuse() returns trigger language plpgsql as $$ begin raise 'against the rule'; end $$;
			create trigger rule before insert on note.document for each row when (new.text = 'bad') execute function refuse()`,
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t)
			db.sql(rule, "")
			message := packet(note(1, "a"), note(2, "bad"), note(3, "a"))
			db.ingest(message, inbound.Options{}, counts{stored: 2, rejected: 1})
			db.sql(`select reason, line, cause like '%rule%' from idocdb.rejects`, "refused|3|t")
			db.sql(`select count(*) from note.line`, "2")

			db.sql(`alter table note.document drop constraint if exists rule; drop trigger if exists rule on note.document`, "")
			db.ingest(message, inbound.Options{}, counts{stored: 1, duplicates: 2})
			db.sql(`select count(*) from idocdb.rejects`, "0")
			db.exports(message)
		})
	}
}

func TestRejectedInputIsKeptOnceWithoutOriginals(t *testing.T) {
	pgtest.Thorough(t)
	const bad = "\n<note><id>two</id></note>"
	for name, c := range map[string]struct{ message, kept string }{
		"a document":       {packet(bad), packet(bad)},
		"a broken message": {"<notes>" + note(1, "a") + "\xFF\x00", "<notes>" + note(1, "a") + "\xFF\x00"},
		"an empty message": {"", ""},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t)
			for range 2 {
				db.ingest(c.message, inbound.Options{NoOriginals: true}, counts{rejected: 1})
			}
			db.sql(`select id, (select count(*) from note.document) from idocdb.rejects`, "1|0")
			var kept strings.Builder
			db.check(inbound.WriteRejected(t.Context(), db.store, 1, &kept))
			if kept.String() != c.kept {
				t.Errorf("kept %q", kept.String())
			}
		})
	}
}

func TestUnmatchedInputLoadsOnceItHasAMapping(t *testing.T) {
	pgtest.Thorough(t)
	for name, c := range map[string]struct{ message, mapping string }{
		"a message": {"<letter><to>a</to></letter>", "{name: letter, document: /letter, elements: {to: text}}"},
		"an IDoc":   {"<ZDEMO><IDOC><to>a</to></IDOC></ZDEMO>", "{name: zdemo, idoc: ZDEMO, elements: {to: text}}"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t)
			db.ingest(c.message, inbound.Options{}, counts{rejected: 1})
			db.register(c.mapping)
			db.ingest(c.message, inbound.Options{}, counts{stored: 1})
			db.sql(`select (select count(*) from idocdb.rejects), count(*) from idocdb.messages`, "0|1")
			db.exports(c.message)
		})
	}
}

func TestUnmappedContentIsReported(t *testing.T) {
	db := newDatabase(t)
	r := db.ingest(packet("<note><id>1</id><z/><z/></note>", "<note><id>02</id><!-- c --></note>"), inbound.Options{}, counts{stored: 2})
	want := []record.NoteCount{{Mapping: "note", ResidueNote: record.ResidueNote{Path: "z", Kind: record.NoColumn}, Documents: 1}}
	if r.Unmapped != 1 || !slices.Equal(r.Fields, want) {
		t.Errorf("got %+v", r)
	}
}
