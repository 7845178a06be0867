package server_test

import (
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/server"
	"example.com/idocdb/store"
)

// connectTo gives the service, which has not started, a store with a pool of two connections at another URL.
func (s *running) connectTo(address string) {
	s.t.Helper()
	parsed, err := url.Parse(address)
	s.check(err)
	query := parsed.Query()
	query.Set("pool_max_conns", "2")
	parsed.RawQuery = query.Encode()
	s.store, err = store.Connect(s.t.Context(), parsed.String(), store.Options{})
	s.check(err)
	s.t.Cleanup(s.store.Close)
}

// fillPool takes all the service's connections, until release is called.
func (s *running) fillPool() (release func()) {
	s.t.Helper()
	pool := pg.Of(s.store).Pool()
	var releases []func()
	for range pool.Stat().MaxConns() {
		conn, err := pool.Acquire(s.t.Context())
		s.check(err)
		releases = append(releases, conn.Release)
	}
	release = func() {
		for _, release := range releases {
			release()
		}
	}
	s.t.Cleanup(release)
	return release
}

func TestASilentDatabaseGives503(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it waits for timeouts")
	}
	for name, isFull := range map[string]bool{"with free connections": false, "with a full pool": true} {
		t.Run(name, func(t *testing.T) {
			s := prepareService(t)
			var gate sync.RWMutex
			s.connectTo(pgtest.Behind(t, s.db, &gate))
			s.adjust = func(s *server.Server) { s.SetPingTimeout(time.Second) }
			s.start(server.Config{})
			s.post(memos(memo(1, "before"))).is(200)
			release := func() {}
			if isFull {
				release = s.fillPool()
			}

			gate.Lock()
			var clients sync.WaitGroup
			for _, path := range []string{
				"/", "/overview", "/documents", "/documents/1", "/rejects", "/readyz",
				"/api/status", "/api/documents", "/api/documents/1/content", "/api/documents/1/rows", "/api/rejects/1/input",
			} {
				clients.Go(func() { s.get(path).is(503, "unavailable") })
			}
			clients.Go(func() { s.request("POST", "/api/rejects/replay", nil).is(503, "unavailable") })
			clients.Go(func() { s.post(memos(memo(2, "during"))).is(503, "unavailable") })
			clients.Wait()
			gate.Unlock()

			release()
			s.await("the database to answer again", func() bool { return s.get("/api/documents/1/content").status == 200 })
			if !strings.Contains(s.log.String(), "the database does not answer") {
				t.Errorf("the log does not name the cause:\n%s", &s.log)
			}
		})
	}
}

func TestAFullPoolIsNotTakenForSilence(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it waits for timeouts")
	}
	s := prepareService(t)
	s.connectTo(s.db)
	const timeout = time.Second
	s.adjust = func(s *server.Server) { s.SetPingTimeout(timeout) }
	s.start(server.Config{})
	release := s.fillPool()
	var clients sync.WaitGroup
	clients.Go(func() { s.get("/api/status").is(200) })
	clients.Go(func() { s.post(memos(memo(1, "patient"))).is(200) })
	s.get("/readyz").is(200)
	time.Sleep(2 * timeout)
	release()
	clients.Wait()
}

func TestServiceWorksThroughAPooler(t *testing.T) {
	s := prepareService(t)
	s.connectTo(pgtest.ThroughPooler(t, s.db))
	s.start(server.Config{})
	for n := range 2 {
		s.post(memos(memo(n+1, "pooled"), undatedMemo(9))).is(422, `"stored":1`)
		for _, path := range []string{"/readyz", "/overview", "/rejects", "/documents/1", "/api/documents/1/content", "/api/rejects/1/input"} {
			s.get(path).is(200)
		}
		s.request("POST", "/api/rejects/replay", nil).is(200)
	}
}

func TestReadyOnlyIfIntakeCanWrite(t *testing.T) {
	s := prepareService(t)
	database := pgtest.Query(t, s.db, "select current_database()")
	role := database + "_loader"
	s.sql("create role "+role+"; grant usage on schema idocdb, memo, diary to "+role, "")
	t.Cleanup(func() { s.sql("drop owned by "+role+"; drop role "+role, "") })
	grant := "grant all on all tables in schema idocdb, memo, diary to " + role + "; grant all on all sequences in schema idocdb to " + role
	s.sql(grant, "")
	s.start(server.Config{})
	// with gives new connections a setting, in place of the last one.
	with := func(setting string) {
		s.sql("set role none; begin read write; alter database "+database+" reset all; alter database "+database+" set "+setting+"; commit", "")
		pg.Of(s.store).Pool().Reset()
	}

	with("default_transaction_read_only = on")
	s.get("/readyz").is(503)
	s.get("/api/status").is(200)

	with("role = " + role)
	s.get("/readyz").is(200)
	s.post(memos(memo(1, "allowed"))).is(200)
	for _, right := range []string{"insert on memo.e1memo", "insert on idocdb.documents", "all on sequence idocdb.document_ids"} {
		s.sql("set role none; revoke "+right+" from "+role, "")
		s.get("/readyz").is(503)
		s.sql("set role none; "+grant, "")
	}
	with("role = none")
	for _, cause := range []string{"the database is read-only", "may not write to idocdb.documents"} {
		if !strings.Contains(s.log.String(), cause) {
			t.Errorf("the log does not say %q", cause)
		}
	}
}
