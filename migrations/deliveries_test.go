package migrations_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/idocdb/internal/pgtest"
)

// deliveries holds a database of format 1 in which each line of commands.txt has been dispatched; make.py made it.
const deliveries = "testdata/deliveries/"

func TestWhatFormat1SentIsNotSentAgain(t *testing.T) {
	pgtest.Thorough(t)
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	work := t.TempDir()
	places := strings.NewReplacer("RECEIVER", receiver.Listener.Addr().String(), "FOLDER", work)
	read := func(name string) string {
		text, err := os.ReadFile(deliveries + name)
		if err != nil {
			t.Fatal(err)
		}
		return places.Replace(string(text))
	}
	db := pgtest.URL(t)
	pgtest.Query(t, db, read("dump.sql"))
	commands, exported := read("commands.txt"), read("export.txt")
	stricter := strings.Replace(read("mappings/slip.yaml"), "  E1HEAD:\n", "  E1HEAD:\n    required: true\n", 1)
	t.Chdir(work)
	if err := errors.Join(os.Mkdir("real", 0o777), os.Symlink("real", "link"), os.WriteFile("slip.yaml", []byte(stricter), 0o666)); err != nil {
		t.Fatal(err)
	}
	dispatch := func(command, summary string) {
		t.Helper()
		idocdb(t, db, 0, summary, append([]string{"dispatch"}, strings.Fields(places.Replace(command))...)...)
	}
	const nothing = ": 0 sent, 0 pending, [1-9] sent before"

	idocdb(t, db, 0, "^"+regexp.QuoteMeta(exported)+"$", "export", "--type", "slip")
	for command := range strings.Lines(commands) {
		dispatch(command, nothing)
		dispatch(command+" --envelope none", nothing)
		dispatch(command+" --new", "^0 documents")
	}
	dispatch("--all --to "+filepath.Join(work, "real"), nothing)
	dispatch("--all --to http://RECEIVER/in?token=t2&sap-password=changed", nothing)

	// An edit still goes out, once.
	pgtest.Query(t, db, "update slip.e1line set count = 6 where _doc = 1")
	for _, to := range []string{"link", "http://RECEIVER/in?code=DE01&key=k1&sap-client=100", "http://RECEIVER/soap --soap"} {
		dispatch("--all --to "+to, ": 1 sent")
		dispatch("--all --to "+to, nothing)
	}
	idocdb(t, db, 0, "", "apply", "-m", "slip.yaml")
	dispatch("--all --to link", nothing)
}

// A dry run makes no connection, so the host of these tests need not exist.
func TestOldDestinationsAreMasked(t *testing.T) {
	pgtest.Thorough(t)
	const hook = "https://hooks.example/in/k9Xq2ZtP/k3Zq8LmW0xTb7RfYp2NcV5hD"
	for name, c := range map[string]struct{ folder, mapping, stored, to, other string }{
		"format 1": {deliveries, "pay", hook + "?auth_key=sesame&code=xxxxx", hook + "?code=DE01&auth_key=sesame", hook + "?code=DE01&auth_key=other"},
		"format 2": {format2, "matmas05", "https://hooks.example/in/k9Xq2ZtP/xxxxx-e759ea687907041f?code=xxxxx-b474658716325cf3", hook + "?code=DE01", hook + "?code=FR01"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := restore(t, c.folder)
			pgtest.Query(t, db, fmt.Sprintf(`
				update idocdb.outbox set destination = '%s' where destination in ('FOLDER', 'FOLDER/out');
				insert into idocdb.outbox (document, destination, state, detail, name, content_type, digest, body)
				select 1000, destination, 'failed', 'no hook /in/k9Xq2ZtP', '', '', gen_random_uuid(), '' from unnest(array['%[1]s', 'http://h/k9Xq2ZtP']) destination;
				delete from idocdb.outbox where destination = 'http://h/k9Xq2ZtP'`, c.stored))
			if c.folder == format2 {
				pgtest.Query(t, db, fmt.Sprintf("update idocdb.outbox_backlogs set destination = '%s'", c.stored))
			}
			idocdb(t, db, 0, " 0 would be sent, 2 sent before", "dispatch", "--type", c.mapping, "--dry-run", "--to", c.to)
			idocdb(t, db, 0, "^0 documents", "dispatch", "--type", c.mapping, "--dry-run", "--new", "--to", c.to)
			idocdb(t, db, 0, " 2 would be sent", "dispatch", "--type", c.mapping, "--dry-run", "--envelope", "each", "--to", c.other)
			if left := regexp.MustCompile(`.*(k9Xq2ZtP|k3Zq8LmW|sesame).*`).FindString(dump(t, db)); left != "" {
				t.Errorf("still stored: %s", left)
			}
			query(t, db, "select detail from idocdb.outbox where document = 1000", "no hook /in/xxxxx")
			query(t, db, "select count(*) from (select subject, sum(amount) from idocdb.totals group by 1 except select * from idocdb.count_all()) t where sum <> 0", "0")
		})
	}
}

func TestNewSendsWhatFormat2LeftOut(t *testing.T) {
	pgtest.Thorough(t)
	failed := func(detail string) string {
		return "update idocdb.outbox set state = 'failed', detail = '" + detail + "' where document = 20"
	}
	for name, c := range map[string]struct {
		before string
		sent   int
	}{
		"nothing":   {"select", 0},
		"refused":   {failed("the receiver answered 400 Bad Request: the receiver answered 403"), 0},
		"forbidden": {failed("the receiver answered 403 Forbidden: Service cannot be reached"), 1},
		"not found": {failed("the receiver answered 404 Not Found"), 1},
		"timeout":   {failed("the receiver answered 408 Request Timeout"), 1},
		"pruned":    {failed("it was pruned before it was sent; dispatch it again"), 1},
		"edited":    {"update matmas05.e1maram set brgew = 1", 0},
		"replaced":  {"update matmas05.e1maram set brgew = 1; update idocdb.documents set received_at = (select max(updated_at) + '1s' from idocdb.outbox) where id = 20", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, folder := restore(t, format2), t.TempDir()
			pgtest.Query(t, db, fmt.Sprintf("update idocdb.outbox set destination = '%s'; update idocdb.outbox_backlogs set destination = '%[1]s'; %s", folder, c.before))
			idocdb(t, db, 0, fmt.Sprintf(": %d sent", c.sent), "dispatch", "--type", "matmas05", "--new", "--to", folder)
			idocdb(t, db, 0, "^0 documents", "dispatch", "--type", "matmas05", "--new", "--to", folder)
		})
	}
}

func TestTheFunctionForBacklogsBelongsToTheOwnerOfTheTables(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := restore(t, format2)
	if pgtest.Query(t, db, "show is_superuser") != "on" {
		t.Skip("only a superuser may give a table away")
	}
	pgtest.Query(t, db, "alter table idocdb.messages owner to pg_database_owner")
	bringUp(t, db)
	query(t, db, "select proowner::regrole from pg_proc where proname = 'advance_backlogs'", "pg_database_owner")
}
