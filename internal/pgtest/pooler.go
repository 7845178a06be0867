package pgtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
