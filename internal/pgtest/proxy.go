package pgtest

import (
	"io"
	"net"
	"net/url"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// Behind returns another URL of a database, whose connections pass nothing on while the gate is locked.
func Behind(t testing.TB, database string, gate *sync.RWMutex) string {
	t.Helper()
	config, err := pgconn.ParseConfig(database)
	check(t, "starting a proxy", err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, "starting a proxy", err)
	t.Cleanup(func() { listener.Close() })
	network, address := pgconn.NetworkAddress(config.Host, config.Port)
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(gated{to, gate}, from)
		to.Close()
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if server, err := net.Dial(network, address); err == nil {
				go pass(client, server)
				go pass(server, client)
			}
		}
	}()
	return (&url.URL{Scheme: "postgres", User: url.UserPassword(config.User, config.Password), Host: listener.Addr().String(), Path: config.Database}).String()
}

type gated struct {
	io.Writer
	gate *sync.RWMutex
}

func (g gated) Write(p []byte) (int, error) {
	g.gate.RLock()
	defer g.gate.RUnlock()
	return g.Writer.Write(p)
}
