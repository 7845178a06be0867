// Package localdb runs a private PostgreSQL server on Linux or macOS.
//
// The server listens on a unix socket only and keeps its data between runs.
// Everyone who starts it on the same data directory shares it, and it stops
// when the last of them closes it or dies.
package localdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// stopTimeout limits the wait for a server's last checkpoint.
const stopTimeout = 2 * time.Minute

var errExited = errors.New("the server exited")

// A Server is one user's handle to the private server.
type Server struct {
	dir       dataDir
	host      string
	freeHost  func()
	usersLock *os.File // locked shared, so that a user can tell when it is the last
	keepAlive *os.File // keeps the watchdog from stopping the server
	close     func() error
}

// Start returns the server of the data directory dir once it accepts
// connections. It creates the directory and starts the server if necessary, and
// never deletes data. The context applies only to the start.
func Start(ctx context.Context, dir string) (*Server, error) {
	s := &Server{}
	s.close = sync.OnceValue(s.shutdown)
	if err := s.start(ctx, dir); err != nil {
		return nil, fmt.Errorf("start the private PostgreSQL in %s: %w", dir, err)
	}
	return s, nil
}

// URL returns a superuser's connection URL, which pgx and libpq both read.
// It is valid until Close.
func (s *Server) URL() string { return urlOf(s.host) }

// Programs returns the folder of the server's programs, which usually has psql and pg_dump too.
func (s *Server) Programs(ctx context.Context) (string, error) {
	_, binDir, err := s.dir.inspectCluster(ctx)
	return binDir, err
}

// Close releases the handle. If it was the last one, Close returns
// when the server has stopped. Further calls return the same result.
func (s *Server) Close() error { return s.close() }

func (s *Server) start(ctx context.Context, path string) (err error) {
	if s.dir, err = makeDataDir(path); err != nil {
		return err
	}
	startLock, err := s.dir.lock(ctx, startLockFile, exclusive)
	if err != nil {
		return err
	}
	defer unlock(startLock)
	if s.usersLock, err = s.dir.lock(ctx, usersLockFile, shared); err != nil {
		return err
	}
	if err := s.enter(ctx, startLock); err != nil {
		return errors.Join(err, s.leave())
	}
	return nil
}

func (s *Server) shutdown() error {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	startLock, err := s.dir.lock(ctx, startLockFile, exclusive)
	if err == nil {
		defer unlock(startLock)
	}
	if err := errors.Join(err, s.leave()); err != nil {
		return fmt.Errorf("stop the private PostgreSQL in %s: %w", s.dir, err)
	}
	return nil
}

// enter joins the running server or launches one. The caller holds the start lock.
func (s *Server) enter(ctx context.Context, startLock *os.File) (err error) {
	if s.host, s.freeHost, err = hostFor(s.dir.path(clusterDir)); err != nil {
		return err
	}
	if s.keepAlive, err = s.dir.join(ctx); err != nil {
		return err
	}
	if s.keepAlive != nil {
		if err := s.waitUntilReady(ctx); !errors.Is(err, errExited) {
			return err
		}
		s.keepAlive.Close()
	}
	if err := s.dir.waitUntilStopped(ctx); err != nil {
		return err
	}
	if err := s.dir.ensureCluster(ctx, startLock); err != nil {
		return err
	}
	if err := s.launch(ctx); err != nil {
		return err
	}
	return s.waitUntilReady(ctx)
}

// leave undoes enter, however far that got. The caller holds the start lock, so
// nobody joins the server while leave waits for it to stop.
func (s *Server) leave() error {
	defer s.freeHost()
	defer unlock(s.usersLock)
	if s.keepAlive == nil {
		return nil
	}
	s.keepAlive.Close()
	if last, err := tryLock(s.usersLock, exclusive); !last {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	return s.dir.waitUntilStopped(ctx)
}

// waitUntilReady waits for a real connection, since a crash leaves a pid file that
// still says "ready".
func (s *Server) waitUntilReady(ctx context.Context) error {
	config, err := pgconn.ParseConfig(s.URL())
	if err != nil {
		return err
	}
	return poll(ctx, func() (bool, error) {
		conn, err := pgconn.ConnectConfig(ctx, config)
		if err == nil {
			return true, conn.Close(ctx)
		}
		if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
			const cannotConnectNow = "57P03"
			if pgErr.Code != cannotConnectNow {
				return false, pgErr
			}
		}
		if running, err := s.dir.running(); running || err != nil {
			return false, err
		}
		return false, fmt.Errorf("%w; %s ends:\n%s", errExited, s.dir.path(logFile), s.dir.logTail())
	})
}
