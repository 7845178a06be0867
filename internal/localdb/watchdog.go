package localdb

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

const shell = "/bin/sh"

// watchdog runs the server that its arguments name, and stops it when its
// standard input ends. That is a named pipe which every user holds open, so it
// ends when the last of them is gone, however they went. Until then it echoes
// what it reads. The watchdog ends with the server.
//
// It is a shell script because the caller's executable may be any program. It
// repeats its signal because a server ignores the first if it has just started.
const watchdog = `exec 4<&0 </dev/null
"$@" 4<&- >&2 &
server=$!
{
	while read -r token; do echo "$token"; done
	while kill -INT $server; do sleep 0.1; done
} <&4 &
exec 4<&-
wait $server
kill 0`

// launch starts c's server under a watchdog and returns the first lifeline.
func (d dataDir) launch(c cluster) (*os.File, error) {
	if err := unix.Mkfifo(d.path(lifelineFile), 0o600); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("create %s: %w", d.path(lifelineFile), err)
	}
	// Opening the read end would otherwise wait for a writer.
	pipe, err := d.open(lifelineFile, os.O_RDONLY|unix.O_NONBLOCK)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	if err := unix.SetNonblock(int(pipe.Fd()), false); err != nil {
		return nil, err
	}
	lifeline, err := d.open(lifelineFile, os.O_WRONLY)
	if err != nil {
		return nil, err
	}
	if err := d.startWatchdog(c, pipe); err != nil {
		lifeline.Close()
		return nil, err
	}
	return lifeline, nil
}

func (d dataDir) startWatchdog(c cluster, pipe *os.File) error {
	const rewrite = os.O_WRONLY | os.O_CREATE | os.O_TRUNC | os.O_APPEND
	echo, err := d.open(echoFile, rewrite)
	if err != nil {
		return err
	}
	defer echo.Close()
	log, err := d.open(logFile, rewrite)
	if err != nil {
		return err
	}
	defer log.Close()
	dir, err := os.Open(d.path(clusterDir))
	if err != nil {
		return err
	}
	defer dir.Close() // without unlocking: the lock passes to the server
	if _, err := tryLock(dir, exclusive); err != nil {
		return err
	}

	args := append([]string{"-c", watchdog, "idocdb-watchdog"}, c.serverCommand()...)
	cmd := c.owner.command(context.Background(), shell, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = pipe, echo, log
	cmd.ExtraFiles = []*os.File{dir}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // Only reaps it: the watchdog always ends by its own signal.
	return nil
}

// join returns a lifeline to the running server, or nil if there is none to be
// had. An open pipe is not enough, for the watchdog may have just seen it end.
// An echo proves that it has not, and now it will not.
func (d dataDir) join(ctx context.Context) (*os.File, error) {
	lifeline, err := d.openLifeline()
	if lifeline == nil {
		return nil, err
	}
	if echoed, err := d.awaitEcho(ctx, lifeline); !echoed {
		lifeline.Close()
		return nil, err
	}
	return lifeline, nil
}

// openLifeline returns nil if no watchdog has the pipe open.
func (d dataDir) openLifeline() (*os.File, error) {
	lifeline, err := d.open(lifelineFile, os.O_WRONLY|unix.O_NONBLOCK)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENXIO) {
		return nil, nil
	}
	return lifeline, err
}

// awaitEcho reports false if the watchdog ends without an answer.
func (d dataDir) awaitEcho(ctx context.Context, lifeline *os.File) (echoed bool, err error) {
	echo, err := d.open(echoFile, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return false, err
	}
	echo.Close()
	token := []byte(rand.Text() + "\n")
	err = poll(ctx, func() (bool, error) {
		if _, err := lifeline.Write(token); err != nil {
			return false, err
		}
		answer, err := os.ReadFile(echo.Name())
		echoed = bytes.Contains(answer, token)
		return echoed, err
	})
	if errors.Is(err, unix.EPIPE) {
		return false, nil
	}
	return echoed, err
}

// awaitStop waits for the last process of a server that is due to stop.
func (d dataDir) awaitStop(ctx context.Context) error {
	if running, err := d.running(); !running || err != nil {
		return err
	}
	if err := d.stopIfUnwatched(ctx); err != nil {
		return err
	}
	return poll(ctx, func() (bool, error) {
		running, err := d.running()
		return !running, err
	})
}

// stopIfUnwatched stands in for a watchdog that was itself killed.
func (d dataDir) stopIfUnwatched(ctx context.Context) error {
	if lifeline, err := d.openLifeline(); err != nil {
		return err
	} else if lifeline != nil {
		return lifeline.Close()
	}
	owner, err := ownerOf(d.path(clusterDir))
	if err != nil {
		return err
	}
	pidFile, err := d.open(clusterDir+"/postmaster.pid", os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer pidFile.Close()
	// The owner wrote the pid, so the signal has only the owner's rights.
	cmd := owner.command(ctx, shell, "-c", `read -r pid && kill -INT "$pid" || true`)
	cmd.Stdin = pidFile
	return cmd.Run()
}
