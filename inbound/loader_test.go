package inbound_test

import (
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// after returns inputs that first run a script, once the load has read its mappings.
func (db *database) after(script string, messages record.Inputs) record.Inputs {
	return func(yield func(record.Input, error) bool) {
		if script != "" {
			pgtest.Query(db.t, db.url, script)
			script = ""
		}
		messages(yield)
	}
}

func TestIngestSurvivesLostConnections(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	const drop = `select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()`
	db.register(logMapping)
	for _, message := range []string{note(1, "a"), "08:14 INFO start\n"} {
		_, err := inbound.Ingest(t.Context(), db.store, db.after(drop, inputs(message)), inbound.Options{})
		db.check(err)
	}
	db.exports(note(1, "a") + "08:14 INFO start\n")
}

func TestCountsAreRightAfterALostConnection(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.sql(`
		create sequence tries;
		create function disturb() returns trigger language plpgsql as $$ begin
			if new.id = 6 then raise 'no credit' using errcode = 'U0001'; end if;
			if new.id = 7 then perform 1 from no_such_table; end if;
			if new.id = 9 and nextval('tries') = 1 then perform pg_terminate_backend(pg_backend_pid()); end if;
			return new;
		end $$;
		create trigger disturb before insert on note.document for each row execute function disturb()`, "")
	db.ingest(packet(notes(10, "a")), inbound.Options{}, counts{stored: 8, rejected: 2})
	db.sql("select sum(stored), sum(duplicates), sum(rejected) from idocdb.intake", "8|0|2")
	db.sql("select cause from idocdb.rejects order by id limit 1", "PostgreSQL refused its rows: no credit; change the table or the mapping")
}

func TestIngestNoticesARetiredMapping(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	_, err := inbound.Ingest(t.Context(), db.store, db.after("drop schema note cascade", inputs(note(1, "a"))), inbound.Options{})
	db.check(err)
	db.replay(store.RejectFilter{}, "", counts{rejected: 1})
	db.sql("select reason, mapping, cause from idocdb.rejects", "unclaimed|note|its mapping was retired")
	db.register(noteMapping)
	db.replay(store.RejectFilter{}, "", counts{stored: 1})
}

func TestAFailedStatementKeepsTheConnections(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.ingest(note(1, "a"), inbound.Options{}, counts{stored: 1})
	const connections = `select array_agg(pid order by pid) from pg_stat_activity where datname = current_database() and application_name = 'idocdb'`
	before := pgtest.Query(t, db.url, connections)
	if _, err := inbound.Ingest(t.Context(), db.store, db.after("drop table note.line", inputs(note(2, "b"))), inbound.Options{}); err == nil {
		t.Error("it loaded without its table")
	}
	db.sql(connections, before)
}
