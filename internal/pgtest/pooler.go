package pgtest

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// poolerConfig makes any use of a session's state fail: it is discarded after each transaction.
const poolerConfig = `[databases]
pooled = host='%s' port=%d dbname=%s user=%s %s
[pgbouncer]
unix_socket_dir = %s
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
server_reset_query = DISCARD ALL
server_reset_query_always = 1
`

// ThroughPooler starts PgBouncer in transaction mode for a database, and returns the URL to use in its place.
// Without the program the test skips, or fails if CI is set.
func ThroughPooler(t testing.TB, url string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("pgbouncer is not installed")
	}
	const step = "starting pgbouncer"
	check(t, step, err)
	server, err := pgconn.ParseConfig(url)
	check(t, step, err)
	dir, err := os.MkdirTemp("", "pooler") // short enough for a socket, and open to another account
	check(t, step, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	password := ""
	if server.Password != "" {
		password = "password='" + server.Password + "'"
	}
	file := filepath.Join(dir, "pgbouncer.ini")
	check(t, step, os.WriteFile(file, fmt.Appendf(nil, poolerConfig, server.Host, server.Port, server.Database, server.User, password, dir), 0o644))
	pooler := exec.Command(program, "--quiet", file)
	if os.Geteuid() == 0 { // it refuses to run as root
		account := accountFor(server.Host)
		check(t, step, os.Chown(dir, int(account.Uid), int(account.Gid)))
		pooler.SysProcAttr = &syscall.SysProcAttr{Credential: account}
	}
	check(t, step, pooler.Start())
	t.Cleanup(func() {
		_ = pooler.Process.Kill()
		_ = pooler.Wait()
	})
	pooled := "postgres://" + server.User + "@/pooled?port=6432&host=" + dir
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	for ; ; time.Sleep(10 * time.Millisecond) {
		if _, err = execute(ctx, pooled, "select"); err == nil || ctx.Err() != nil {
			check(t, step, err)
			return pooled
		}
	}
}

// accountFor returns an account that can reach a host, which may be the folder of a private socket.
func accountFor(host string) *syscall.Credential {
	var folder syscall.Stat_t
	if !filepath.IsAbs(host) || syscall.Stat(host, &folder) != nil || folder.Uid == 0 {
		const nobody = 65534
		return &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return &syscall.Credential{Uid: folder.Uid, Gid: folder.Gid}
}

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
