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

// stopTimeout bounds the wait for a server's last checkpoint.
const stopTimeout = 2 * time.Minute

var errExited = errors.New("the server exited")

// A Server is one user's hold on the private server.
type Server struct {
	dir      dataDir
	address  address
	presence *os.File // locked shared, so that a user can tell when it is the last
	lifeline *os.File // keeps the watchdog from stopping the server
	close    func() error
}

// Start returns the server of the data directory dir once it accepts
// connections. It creates the directory and starts the server if need be, and
// never deletes data. The context bounds the start, not the server's life.
func Start(ctx context.Context, dir string) (*Server, error) {
	s, err := start(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("start the private PostgreSQL in %s: %w", dir, err)
	}
	return s, nil
}

// URL returns a superuser's connection URL, which pgx and libpq both read.
// It is valid until Close.
func (s *Server) URL() string { return s.address.url() }

// Close gives up the hold on the server. If it was the last, Close returns
// when the server has stopped. Further calls return the same result.
func (s *Server) Close() error { return s.close() }

func start(ctx context.Context, path string) (*Server, error) {
	dir, err := makeDataDir(path)
	if err != nil {
		return nil, err
	}
	gate, err := dir.lock(ctx, gateFile, exclusive)
	if err != nil {
		return nil, err
	}
	defer unlock(gate)

	s := &Server{dir: dir}
	s.close = sync.OnceValue(s.shutdown)
	if s.presence, err = dir.lock(ctx, presenceFile, shared); err != nil {
		return nil, err
	}
	if err := s.enter(ctx, gate); err != nil {
		return nil, errors.Join(err, s.leave())
	}
	return s, nil
}

func (s *Server) shutdown() error {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	gate, err := s.dir.lock(ctx, gateFile, exclusive)
	if err == nil {
		defer unlock(gate)
	}
	if err := errors.Join(err, s.leave()); err != nil {
		return fmt.Errorf("stop the private PostgreSQL in %s: %w", s.dir, err)
	}
	return nil
}

// enter joins the running server or launches one. The caller holds the gate.
func (s *Server) enter(ctx context.Context, gate *os.File) (err error) {
	if s.address, err = newAddress(s.dir.path(clusterDir)); err != nil {
		return err
	}
	if s.lifeline, err = s.dir.join(ctx); err != nil {
		return err
	}
	if s.lifeline != nil {
		if err := s.awaitReady(ctx); !errors.Is(err, errExited) {
			return err
		}
		s.lifeline.Close()
	}
	if err := s.dir.awaitStop(ctx); err != nil {
		return err
	}
	c, err := prepareCluster(ctx, s.dir, gate)
	if err != nil {
		return err
	}
	if s.lifeline, err = s.dir.launch(c); err != nil {
		return err
	}
	return s.awaitReady(ctx)
}

// leave undoes enter, however far that got. The caller holds the gate, so
// nobody joins a server that is waited on to stop.
func (s *Server) leave() error {
	defer s.address.release()
	defer unlock(s.presence)
	if s.lifeline == nil {
		return nil
	}
	s.lifeline.Close()
	if last, err := tryLock(s.presence, exclusive); !last {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	return s.dir.awaitStop(ctx)
}

// awaitReady waits for a real connection, since a crash leaves a pid file that
// still says "ready".
func (s *Server) awaitReady(ctx context.Context) error {
	config, err := pgconn.ParseConfig(s.URL())
	if err != nil {
		return err
	}
	return poll(ctx, func() (bool, error) {
		conn, err := pgconn.ConnectConfig(ctx, config)
		if err == nil {
			return true, conn.Close(ctx)
		}
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
			const cannotConnectNow = "57P03"
			if refusal.Code != cannotConnectNow {
				return false, refusal
			}
		}
		if running, err := s.dir.running(); running || err != nil {
			return false, err
		}
		return false, fmt.Errorf("%w; %s ends:\n%s", errExited, s.dir.path(logFile), s.dir.logTail())
	})
}
