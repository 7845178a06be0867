package inbound_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

const logMapping = `{name: log, records: '^\d\d:\d\d ', derive: {level: "record | cut(6, 10)"}}`

func newLogDatabase(t *testing.T) *database {
	t.Helper()
	db := newDatabase(t)
	db.register(logMapping)
	return db
}

// expectLog expects that the database has this log and nothing else.
func (db *database) expectLog(log string) {
	db.t.Helper()
	db.exports(log)
	db.sql(`select (select count(*) from idocdb.messages), (select count(*) from idocdb.copies), (select count(*) from idocdb.rejects)`, "1|0|0")
	var original strings.Builder
	_, err := outbound.Originals(db.t.Context(), db.store, store.Selection{}, outbound.Stream(&original), outbound.Options{})
	if db.check(err); original.String() != log {
		db.t.Errorf("the original has %d bytes, want %d", original.Len(), len(log))
	}
}

func inputs(messages ...string) record.Inputs {
	return func(yield func(record.Input, error) bool) {
		for _, message := range messages {
			if !yield(record.Input{Name: "app.log", Body: strings.NewReader(message), Size: int64(len(message))}, nil) {
				return
			}
		}
	}
}

func TestALogMayBeLoadedAtAnyLengthInAnyOrder(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it needs a database for each of many cases")
	}
	const first = "08:14 INFO start"
	const log = first + "\r\n08:15 FAIL boom\r\n  at first\r\n\r\n08:15 FAIL boom\r\n  at first\r\n\r\n08:15 FAIL boom\r\n08:16 INFO end\r\n"
	var versions []string
	for size := len(first); size <= len(log); size++ {
		versions = append(versions, log[:size])
	}
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			db, versions := newLogDatabase(t), append([]string{}, versions...)
			if seed > 0 {
				rand.New(rand.NewPCG(seed, 0)).Shuffle(len(versions), func(i, j int) { versions[i], versions[j] = versions[j], versions[i] })
			}
			for range 2 {
				_, err := inbound.Ingest(t.Context(), db.store, inputs(versions...), inbound.Options{})
				db.check(err)
				db.expectLog(log)
				db.sql(`select string_agg(level, ' ' order by _doc) from log.document`, "INFO FAIL FAIL FAIL INFO")
			}
		})
	}
}

func TestAGrownRecordKeepsItsID(t *testing.T) {
	db, options := newLogDatabase(t), inbound.Options{NoOriginals: true}
	short := "08:14 INFO start\n08:15 FAIL boom\n"
	db.ingest(short, options, counts{stored: 2})
	db.ingest(short+"  at first\n", options, counts{stored: 1, duplicates: 1})
	db.ingest(short, options, counts{duplicates: 2})
	db.sql(`select record from log.document where _doc = 2`, "08:15 FAIL boom\n  at first\n")
}

func TestALargeLogGrows(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	db := newLogDatabase(t)
	var log strings.Builder
	for i := 0; log.Len() < 3*pg.ChunkSize; i++ {
		fmt.Fprintf(&log, "08:14 INFO %d %s\n", i, strings.Repeat("x", 900))
	}
	all := log.String()
	_, err := inbound.Ingest(t.Context(), db.store, inputs(all[:pg.ChunkSize], all[:len(all)*2/3+100], all, all[:len(all)/2]), inbound.Options{})
	db.check(err)
	db.expectLog(all)
}

func TestLogsWithOneFirstLineStayApart(t *testing.T) {
	pgtest.Thorough(t)
	db := newLogDatabase(t)
	monday, tuesday := "00:00 INFO open\n08:15 FAIL boom\n", "00:00 INFO open\n09:00 FAIL boom again\n"
	db.ingest(monday, inbound.Options{}, counts{stored: 2})
	db.ingest(tuesday, inbound.Options{}, counts{stored: 2})
	db.ingest(monday+" more\n", inbound.Options{}, counts{stored: 1, duplicates: 1})
	db.exports(monday + " more\n" + tuesday)
}

func TestAnAddedLineEndKeepsAnEdit(t *testing.T) {
	pgtest.Thorough(t)
	db := newLogDatabase(t)
	db.ingest("08:14 INFO start\n08:15 INFO secret", inbound.Options{}, counts{stored: 2})
	db.sql(`update log.document set record = '08:15 INFO removed' where _doc = 2`, "")
	db.ingest("08:14 INFO start\n08:15 INFO secret\n08:16 INFO end\n", inbound.Options{}, counts{stored: 1, duplicates: 2})
	db.exports("08:14 INFO start\n08:15 INFO removed\n08:16 INFO end\n")
}

func TestATruncatedRecordIsRejectedUntilItIsComplete(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.register(`{name: log, records: '^\d', derive: {day: "record | cut(2, 10) | date"}}`)
	const log = "1 20260101\n2 20260102\n"
	db.ingest(log[:16], inbound.Options{}, counts{stored: 1, rejected: 1})
	db.ingest(log, inbound.Options{}, counts{stored: 1, duplicates: 1})
	db.ingest(log[:16], inbound.Options{}, counts{duplicates: 2})
	db.expectLog(log)
}

func TestALogKeepsItsPattern(t *testing.T) {
	pgtest.Thorough(t)
	db := newLogDatabase(t)
	const log = "08:14 INFO start\n08:15 FAIL boom\n08:16 INFO end\n"
	db.ingest(log, inbound.Options{}, counts{stored: 3})
	m, err := metadata.Parse("mapping.yaml", []byte(strings.Replace(logMapping, `\d '`, `\d INFO'`, 1)), metadata.Options{})
	db.check(err)
	_, err = remap.Apply(t.Context(), db.store, m, remap.Options{})
	db.check(err)
	const more, other = "08:17 FAIL again\n", "09:00 INFO start\n09:01 FAIL boom\n"
	db.warns(log+more, counts{stored: 1, duplicates: 3}, "keeps the pattern")
	db.expectLog(log + more)
	db.warns(other, counts{stored: 1}, "")

	db.delete(store.Selection{Type: "log"})
	db.warns(log+more, counts{stored: 2}, "")
}

func TestAGrowingRecordDoesNotChangeAnotherLog(t *testing.T) {
	pgtest.Thorough(t)
	db := newLogDatabase(t)
	a, b := "00:00 INFO open\n08:15 FAIL boom\n", "00:00 INFO open\n07:00 INFO other\n08:15 FAIL boom\n08:16 INFO end\n"
	db.ingest(a, inbound.Options{}, counts{stored: 2})
	db.ingest(b, inbound.Options{}, counts{stored: 4})
	db.ingest(a+" trace\n", inbound.Options{}, counts{stored: 1, duplicates: 1})
	db.exports(a + " trace\n" + b)
	db.ingest(b, inbound.Options{}, counts{duplicates: 4})
}

func TestConcurrentLogLoadsStoreNoTruncatedRecord(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	db := newLogDatabase(t)
	var log strings.Builder
	for i := range 12_000 {
		fmt.Fprintf(&log, "08:14 INFO line %06d\n", i)
	}
	all := log.String()
	db.ingest(all[:100], inbound.Options{}, counts{stored: 5})
	for size := 50_010; size < len(all)-50_000; size += 50_000 {
		started := make(chan struct{})
		begin := sync.OnceFunc(func() { close(started) })
		var shorter sync.WaitGroup
		shorter.Go(func() {
			defer begin()
			if _, err := inbound.Ingest(t.Context(), db.store, inputs(all[:size]), inbound.Options{Jobs: 1, Progress: func(int64) { begin() }}); err != nil {
				t.Error(err)
			}
		})
		<-started
		_, err := inbound.Ingest(t.Context(), db.store, inputs(all[:size+100]), inbound.Options{})
		shorter.Wait()
		db.check(err)
		db.expectLog(all[:size+100])
	}
}

func (db *database) delete(sel store.Selection) {
	db.t.Helper()
	_, err := db.store.Delete(db.t.Context(), sel, nil)
	db.check(err)
}

// warns loads a log, and expects a warning with some words, or none.
func (db *database) warns(log string, want counts, words string) {
	db.t.Helper()
	var warning string
	input := record.Input{Name: "in.xml", Body: strings.NewReader(log), Size: int64(len(log))}
	input.Inspect.Warning = func(_ string, _ int, text string) { warning = text }
	r, err := inbound.Ingest(db.t.Context(), db.store, inbound.Messages(db.t.Context(), input), inbound.Options{})
	if db.check(err); (counts{r.Stored, r.Duplicates, r.Rejected}) != want || !strings.Contains(warning, words) || words == "" && warning != "" {
		db.t.Errorf("got %+v and the warning %q, want %+v and %q", r, warning, want, words)
	}
}

func TestWhatAUserDidToALogStays(t *testing.T) {
	pgtest.Thorough(t)
	const start, secret, end = "08:14 INFO start\n", "08:15 INFO secret\n", "08:16 INFO end\n"
	inSQL := func(sql string) func(*database) { return func(db *database) { db.sql(sql, "") } }
	deleting := func(sel store.Selection) func(*database) { return func(db *database) { db.delete(sel) } }
	for name, c := range map[string]struct {
		change       func(*database)
		want, levels string
		hasOriginal  bool
	}{
		"nothing":           {func(*database) {}, start + secret + " more\n" + end, "INFO INFO INFO", true},
		"delete":            {deleting(store.Selection{IDs: []int64{2}}), start + end, "INFO INFO", false},
		"delete the first":  {deleting(store.Selection{IDs: []int64{1}}), secret + " more\n" + end, "INFO INFO", false},
		"delete each":       {deleting(store.Selection{Type: "log", Where: "true"}), end, "INFO", false},
		"delete the type":   {deleting(store.Selection{Type: "log"}), start + secret + " more\n" + end, "INFO INFO INFO", true},
		"DELETE":            {inSQL("delete from log.document where _doc = 2"), start + end, "INFO INFO", true},
		"UPDATE":            {inSQL("update log.document set record = '08:15 x', level = 'x' where _doc = 2"), start + "08:15 x\n" + end, "INFO x INFO", true},
		"UPDATE of a level": {inSQL("update log.document set level = 'WARN' where _doc = 2"), start + secret + end, "INFO WARN INFO", true},
		"UPDATE and prune": {func(db *database) {
			db.sql("update log.document set record = '08:15 x', level = 'x' where _doc = 2", "")
			_, err := db.store.PruneDocuments(db.t.Context(), store.Selection{IDs: []int64{2}}, time.Time{}, nil)
			db.check(err)
		}, start + "08:15 x\n" + end, "INFO x INFO", false},
		"a new schema": {func(db *database) {
			db.delete(store.Selection{IDs: []int64{1}})
			db.sql("drop schema log cascade", "")
			db.register(logMapping)
		}, start + secret + " more\n" + end, "INFO INFO INFO", true},
	} {
		t.Run(name, func(t *testing.T) {
			db := newLogDatabase(t)
			db.ingest(start+secret, inbound.Options{}, counts{stored: 2})
			c.change(db)
			grown := start + secret + " more\n" + end
			for _, version := range []string{start + secret, grown, grown, start + secret, start + secret + " more", start, grown[:len(grown)-3]} {
				_, err := inbound.Ingest(t.Context(), db.store, inputs(version), inbound.Options{OnConflict: record.ConflictKeep})
				db.check(err)
			}
			db.exports(c.want)
			db.sql("select string_agg(level, ' ' order by record) from log.document", c.levels)
			db.sql("select count(*) > 0 from idocdb.originals", fmt.Sprintf("%.1v", fmt.Sprint(c.hasOriginal)))
			db.sql("select sum(amount) = (select count(*) from log.document) from idocdb.totals where subject = '{documents, log}'", "t")
		})
	}
}

func TestAShorterLogIsToldFromAnotherWithoutTheOriginal(t *testing.T) {
	pgtest.Thorough(t)
	const banner = "00:00 INFO open\n"
	const log = banner + "08:11 INFO host 1\n08:15 FAIL boom\n08:16 INFO end\n"
	for _, c := range []struct {
		shorter string
		want    counts
	}{
		{banner, counts{duplicates: 1}},
		{banner + "08:11 INFO host 1", counts{duplicates: 2}},
		{banner + "08:11 INFO host 1\n08:15 FA", counts{duplicates: 3}},
		{banner + "08:11 INFO host 1\n08:15 FAIL boom\n08:1", counts{duplicates: 3}},
		{banner + "08:11 INFO host 1\n08:15 FATAL", counts{stored: 3}},
		{banner + "08:11 INFO host 1\n08:15 FAIL boom\n  at", counts{stored: 3}},
		{banner + "08:11 INFO host 2\n", counts{stored: 2}},
		{banner + "08:11 INFO host 2", counts{stored: 2}},
		{banner + "08:11 INFO host 2\n08:15 FAIL boom\n", counts{stored: 3}},
		{banner + "08:11 INFO host 1\n08:15 FAIL bang\n", counts{stored: 3}},
	} {
		t.Run(c.shorter, func(t *testing.T) {
			db := newLogDatabase(t)
			db.ingest(log, inbound.Options{}, counts{stored: 4})
			db.delete(store.Selection{Type: "log", Where: "record like '%host%'"})
			db.ingest(c.shorter, inbound.Options{}, c.want)
		})
	}
}

func TestALogThatWasCutInItsFirstLineGrows(t *testing.T) {
	pgtest.Thorough(t)
	db := newLogDatabase(t)
	const log = "08:14 INFO start\n08:15 INFO end\n"
	db.ingest(log[:12], inbound.Options{}, counts{stored: 1})
	db.ingest(log, inbound.Options{}, counts{stored: 2})
	db.ingest(log[:12], inbound.Options{}, counts{duplicates: 1})
	db.expectLog(log)
}

func TestALogThatWasEditedInItsFileGetsAWarning(t *testing.T) {
	pgtest.Thorough(t)
	db := newLogDatabase(t)
	db.warns("08:14 INFO start\n08:15 INFO secret\n", counts{stored: 2}, "")
	db.warns("08:14 INFO start\n08:16 INFO end\n", counts{stored: 2}, "a stored log has this name and first line")
	db.warns("08:14 INFO start\n08:16 INFO end\n08:17 INFO more\n", counts{stored: 1, duplicates: 2}, "")
}

func TestALogIsReadAgainInTheEncodingThatIsNamed(t *testing.T) {
	pgtest.Thorough(t)
	db := newLogDatabase(t)
	const log = "08:14 INFO Gr\xfc\xdfe\n08:15 INFO plain\n08:16 INFO \xc3\xa9\n"
	db.ingest(log, inbound.Options{}, counts{stored: 2, rejected: 1})
	_, err := inbound.Ingest(t.Context(), db.store,
		inbound.Messages(t.Context(), record.Input{Name: "app.log", Body: strings.NewReader(log), Size: int64(len(log)), Encoding: "ISO-8859-1"}), inbound.Options{})
	db.check(err)
	db.expectLog(log)
	db.ingest(log+"08:17 INFO \xe4\n", inbound.Options{}, counts{stored: 1, duplicates: 3})
	db.expectLog(log + "08:17 INFO \xe4\n")
}

func TestADeletedRejectOfALogStaysDeleted(t *testing.T) {
	pgtest.Thorough(t)
	db := newLogDatabase(t)
	const log = "08:14 INFO start\n08:15 INFO \x00\n"
	db.ingest(log, inbound.Options{}, counts{stored: 1, rejected: 1})
	_, err := db.store.DeleteRejects(t.Context(), store.RejectFilter{All: true}, nil)
	db.check(err)
	if r := db.ingest(log+"08:16 INFO end\n", inbound.Options{}, counts{stored: 1, duplicates: 2}); r.DeletedRecords != 1 {
		t.Errorf("got %+v", r)
	}
	db.sql("select (select count(*) from idocdb.rejects), (select count(*) from idocdb.originals)", "0|0")
}

func TestVersionsOfALogMayBeLoadedAtOnce(t *testing.T) {
	pgtest.Thorough(t)
	db := newLogDatabase(t)
	var log strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&log, "08:14 INFO line %06d\n", i)
	}
	all := log.String()
	var loads sync.WaitGroup
	for _, size := range []int{len(all), len(all) / 2, len(all), len(all) - 5, 100, len(all) / 3} {
		loads.Go(func() {
			if _, err := inbound.Ingest(t.Context(), db.store, inputs(all[:size]), inbound.Options{}); err != nil {
				t.Error(err)
			}
		})
	}
	loads.Wait()
	db.expectLog(all)
}

func TestDeletingRejectsNeitherLosesARecordNorBringsOneBack(t *testing.T) {
	pgtest.Thorough(t)
	db := newLogDatabase(t)
	deleteRejects := func() {
		_, err := db.store.DeleteRejects(t.Context(), store.RejectFilter{All: true}, nil)
		db.check(err)
	}
	const log = "08:14 INFO secret\n08:15 INFO Müller\n"
	db.ingest(log[:len(log)-len("ller\n")-1], inbound.Options{}, counts{stored: 1, rejected: 1})
	db.delete(store.Selection{IDs: []int64{1}})
	deleteRejects()
	db.ingest(log, inbound.Options{}, counts{stored: 1, duplicates: 1})
	db.ingest(log+" \xc3", inbound.Options{}, counts{duplicates: 1, rejected: 1})
	deleteRejects()
	db.ingest(log+" é\n08:16 INFO \x00\n", inbound.Options{}, counts{stored: 1, duplicates: 1, rejected: 1})
	db.exports("08:15 INFO Müller\n é\n")

	db.delete(store.Selection{All: true})
	deleteRejects()
	db.sql("select count(*) from idocdb.messages", "0")
}
