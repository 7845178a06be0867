// Package localdb runs a private PostgreSQL server on Linux or macOS.
//
// The server listens on a unix socket only and keeps its data between runs.
// Everyone who starts it on the same data directory shares it, and it stops
// when the last of them closes it or dies.
package localdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/sys/unix"
)

// stopTimeout limits the wait for a server's last checkpoint.
const stopTimeout = 2 * time.Minute

var errExited = errors.New("the server exited")

// A Server is one user's handle to the private server.
type Server struct {
	dir       string // absolute
	host      string
	linkDir   string   // holds the host, if that is a link
	usersLock *os.File // locked shared, so that a user can tell when it is the last
	keepAlive *os.File // keeps the watchdog from stopping the server
	close     func() error
}

// Start returns the server of the data directory dir once it accepts
// connections. It creates the directory and starts the server if necessary, and
// never deletes data. The context applies only to the start.
func Start(ctx context.Context, dir string) (*Server, error) {
	t := task{Server: &Server{}, ctx: ctx}
	t.close = sync.OnceValue(t.shutdown)
	t.makeDataDir(dir)
	startLock := t.lock(startLockFile, exclusive)
	defer unlock(startLock)
	if t.enter(startLock); t.err != nil {
		return nil, fmt.Errorf("start the private PostgreSQL in %s: %w", dir, errors.Join(t.err, t.leave()))
	}
	return t.Server, nil
}

// Programs returns the folder of the server's programs, which usually has psql and pg_dump too.
func (s *Server) Programs(ctx context.Context) (string, error) {
	t := task{Server: s, ctx: ctx}
	_, binDir := t.inspectCluster()
	return binDir, t.err
}

// Close releases the handle. If it was the last one, Close returns
// when the server has stopped. Further calls return the same result.
func (s *Server) Close() error { return s.close() }

func (s *Server) shutdown() error {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	t := task{Server: s, ctx: ctx}
	defer unlock(t.lock(startLockFile, exclusive))
	if err := errors.Join(t.err, s.leave()); err != nil {
		return fmt.Errorf("stop the private PostgreSQL in %s: %w", s.dir, err)
	}
	return nil
}

// enter joins the running server or launches one. The caller holds the start lock.
func (t *task) enter(startLock *os.File) {
	t.usersLock = t.lock(usersLockFile, shared)
	t.findHost()
	if t.keepAlive = t.join(); t.keepAlive != nil {
		if t.waitUntilReady(); !errors.Is(t.err, errExited) {
			return
		}
		t.keepAlive.Close()
		t.err = nil
	}
	t.waitUntilStopped()
	t.ensureCluster(startLock)
	t.launch()
	t.waitUntilReady()
}

// leave undoes enter, however far that got. The caller holds the start lock, so
// nobody joins the server while leave waits for it to stop.
func (s *Server) leave() error {
	defer os.RemoveAll(s.linkDir)
	defer unlock(s.usersLock)
	if s.keepAlive == nil {
		return nil
	}
	s.keepAlive.Close()
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	t := task{Server: s, ctx: ctx}
	if isLast := t.tryLock(s.usersLock, exclusive); isLast {
		t.waitUntilStopped()
	}
	return t.err
}

// waitUntilReady waits for a real connection, since a crash leaves a pid file that
// still says "ready".
func (t *task) waitUntilReady() {
	config, err := pgconn.ParseConfig(t.URL())
	t.fail(err)
	t.poll(func() bool {
		const cannotConnectNow = "57P03"
		conn, err := pgconn.ConnectConfig(t.ctx, config)
		switch pgErr, isAnswer := errors.AsType[*pgconn.PgError](err); {
		case err == nil:
			t.fail(conn.Close(t.ctx))
		case isAnswer && pgErr.Code != cannotConnectNow:
			t.fail(pgErr)
		case !t.running():
			t.fail(fmt.Errorf("%w; %s ends:\n%s", errExited, t.path(logFile), t.logTail()))
		}
		return err == nil
	})
}

const (
	superuser  = "idocdb"
	port       = "5432" // only names the socket
	socketName = ".s.PGSQL." + port

	maxSocketPath = 103 // on macOS; Linux allows 107 bytes
)

// findHost sets the path by which clients reach the socket in the cluster. If the cluster's own is too long, or has
// a comma, which clients read as a separator between hosts, it is a link in a private folder.
func (t *task) findHost() {
	cluster := t.path(clusterDir)
	t.host = cluster
	if t.err == nil && (len(filepath.Join(cluster, socketName)) > maxSocketPath || strings.Contains(cluster, ",")) {
		t.linkDir, t.err = os.MkdirTemp("/tmp", "idocdb-") // not TMPDIR, which may be as long as the path that is too long
		t.host = filepath.Join(t.linkDir, clusterDir)
		t.do(func() error { return os.Symlink(cluster, t.host) })
	}
}

// URL returns a superuser's connection URL, which pgx and libpq both read. It is valid until Close.
// It includes the port and sslmode, so that PGPORT and PGSSLMODE have no effect.
func (s *Server) URL() string {
	// libpq does not read "+" as a blank.
	host := strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(s.host))
	return "postgres:///postgres?host=" + host + "&port=" + port + "&user=" + superuser + "&sslmode=disable"
}

// A task is work in a server's data directory. It keeps its first error. After that it changes nothing,
// runs nothing and waits for nothing, and the files that it opens are nil, which is safe to close.
type task struct {
	*Server
	ctx context.Context
	err error
}

// fail does nothing if err is nil.
func (t *task) fail(err error) { t.err = cmp.Or(t.err, err) }

func (t *task) do(step func() error) {
	if t.err == nil {
		t.err = step()
	}
}

// open follows no symbolic link, since root may be in another user's folder.
func (t *task) open(name string, flag int) (f *os.File) {
	if t.err == nil {
		f, t.err = os.OpenFile(t.path(name), flag|unix.O_NOFOLLOW, 0o600)
	}
	return f
}

// openIfThere returns nil for a file that is missing, and for a pipe that nobody reads.
func (t *task) openIfThere(name string, flag int) *os.File {
	attempt := *t
	f := attempt.open(name, flag|unix.O_NONBLOCK)
	if !errors.Is(attempt.err, fs.ErrNotExist) && !errors.Is(attempt.err, unix.ENXIO) {
		t.fail(attempt.err)
	}
	return f
}

// The modes of a lock.
const shared, exclusive = unix.LOCK_SH, unix.LOCK_EX

// lock waits for a lock on the named file. The kernel frees it if its holder dies.
func (t *task) lock(name string, mode int) *os.File {
	f := t.open(name, os.O_RDWR|os.O_CREATE)
	t.poll(func() bool { return t.tryLock(f, mode) })
	return f
}

func (t *task) tryLock(f *os.File, mode int) bool {
	if t.err != nil {
		return false
	}
	err := unix.Flock(int(f.Fd()), mode|unix.LOCK_NB)
	if !errors.Is(err, unix.EWOULDBLOCK) {
		t.fail(os.NewSyscallError("flock", err))
	}
	return err == nil
}

// unlock frees f's lock and closes f. Closing alone would leave the lock with
// any child that another goroutine is forking at that moment.
func unlock(f *os.File) {
	_ = unix.Flock(int(f.Fd()), unix.LOCK_UN)
	f.Close()
}

// poll calls done until it reports true or the task fails. The pauses are a tenth of the
// time waited so far: short waits end quickly, and long ones cost little.
func (t *task) poll(done func() bool) {
	t.fail(t.ctx.Err())
	for start := time.Now(); t.err == nil && !done(); t.fail(t.ctx.Err()) {
		time.Sleep(min(time.Millisecond+time.Since(start)/10, 50*time.Millisecond))
	}
}
