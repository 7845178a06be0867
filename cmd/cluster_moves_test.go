package cmd_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/store"
)

// The move comes while the export waits for the second of three tables, or before it has selected anything.
func TestAShardThatMovesStopsAnExport(t *testing.T) {
	c := newCluster(t)
	for name, isWithinBatch := range map[string]bool{"within a batch": true, "before the selection": false} {
		t.Run(name, func(t *testing.T) {
			n := newNotes(t, c)
			n.must(noteFile(0, 0), "ingest", "-")
			s, err := store.Open(t.Context(), n.url, store.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			move := func() {
				pgtest.Query(t, n.url, `select citus_move_shard_placement(shardid, nodename, nodeport, nodename,
					(select nodeport from pg_dist_node where groupid > 0 and nodeport <> s.nodeport), 'block_writes')
					from citus_shards s where shardid = get_shard_id_for_distribution_column('note.document', 1)`)
			}
			var whole, seen int
			err = pg.Of(s).Snapshot(t.Context(), pg.Query{}, func(snapshot *pg.Snapshot) error {
				if isWithinBatch {
					url, shard, _ := strings.Cut(pgtest.Query(t, n.url, `select format('postgres://postgres@127.0.0.1:%s/%s', nodeport, current_database()), shard_name
						from citus_shards where table_name = 'note.a'::regclass and shardid <> get_shard_id_for_distribution_column('note.a', 1) limit 1`), "|")
					holder, err := pgx.Connect(t.Context(), url)
					if err != nil {
						return err
					}
					if _, err := holder.Exec(t.Context(), "set citus.enable_manual_changes_to_shards = on; begin; lock "+shard); err != nil {
						return err
					}
					go func() {
						defer holder.Close(t.Context())
						for pgtest.Query(t, url, "select count(*) from pg_locks where not granted") == "0" {
							time.Sleep(10 * time.Millisecond)
						}
						move()
					}()
				} else {
					move()
				}
				for batch, err := range snapshot.Documents(t.Context()) {
					if err != nil {
						return err
					}
					for _, d := range batch {
						if seen++; len(d.Rows) == 3 {
							whole++
						}
					}
				}
				return nil
			})
			if err == nil || !strings.Contains(err.Error(), "has moved to another worker") || seen > 0 {
				t.Errorf("read %d of %d documents, %d of them whole; error %v", seen, notesInAFile, whole, err)
			}
			if got := n.wholeFiles(); got != 1 {
				t.Errorf("exported %d files afterwards, want 1", got)
			}
		})
	}
}

func TestOnlyASuperuserCanTruncateADistributedType(t *testing.T) {
	c := newCluster(t)
	url, mapping := c.database(t), filepath.Join(t.TempDir(), "note.yaml")
	pgtest.Query(t, url, "create role loader login")
	pgtest.Query(t, url, "grant create on database "+filepath.Base(url)+" to loader")
	n := notes{t, strings.Replace(url, "postgres@", "loader@", 1)}
	apply := func(elements string) {
		source := "{name: note, document: /notes/note, key: [id], elements: {id: text, a: {table: a, format: text}, " + elements + "}}"
		if err := os.WriteFile(mapping, []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		n.must("", "apply", "-m", mapping)
	}
	apply("v: text")
	pgtest.Query(t, url, "alter function idocdb.finish_commits owner to current_user")
	n.must(noteFile(0, 0), "ingest", "-")
	n.must("", "distribute", "note")
	if output, status := n.try("", "sql", "truncate note.document cascade"); status == 0 || !strings.Contains(output, "permission denied for table _documents") {
		t.Errorf("status %d: %s", status, output)
	}
	apply("v: integer, b: {table: a_pkey, format: text}, c: {table: a_pkey__seq_seq, format: text}")
	n.must(noteFile(1, 0), "ingest", "-")
	if got := n.wholeFiles(); got != 2 {
		t.Errorf("exported %d files, want 2", got)
	}
}
