package localdb

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

const shell = "/bin/sh"

// watchdog runs the server that its arguments name, and stops it when its
// standard input ends. That is a named pipe which every user holds open, so it
// ends when the last of them has closed it or died. Until then it echoes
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

// launch starts the server under a watchdog, and opens the first keep-alive pipe.
func (s *Server) launch(ctx context.Context) error {
	d := s.dir
	cmd, err := d.serverCommand(ctx)
	if err != nil {
		return err
	}
	if err := unix.Mkfifo(d.path(keepAliveFile), 0o600); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("create %s: %w", d.path(keepAliveFile), err)
	}
	// Opening the read end would otherwise wait for a writer.
	pipe, err := d.open(keepAliveFile, os.O_RDONLY|unix.O_NONBLOCK)
	if err != nil {
		return err
	}
	defer pipe.Close()
	if err := unix.SetNonblock(int(pipe.Fd()), false); err != nil {
		return err
	}
	if s.keepAlive, err = d.open(keepAliveFile, os.O_WRONLY); err != nil {
		return err
	}
	cmd.Stdin = pipe
	return d.startWatchdog(cmd)
}

func (d dataDir) startWatchdog(cmd *exec.Cmd) error {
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
	cmd.Stdout = echo
	cmd.Stderr = log
	cmd.ExtraFiles = []*os.File{dir}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // Only reaps it: the watchdog always ends by its own signal.
	return nil
}

// join returns a keep-alive pipe to the running server, or nil if none is running.
// An open pipe is not enough, because the watchdog may have just read its end.
// An echo proves that the watchdog still reads, and the open pipe keeps it reading.
func (d dataDir) join(ctx context.Context) (*os.File, error) {
	keepAlive, err := d.openKeepAlive()
	if keepAlive == nil {
		return nil, err
	}
	if err = d.waitForEcho(ctx, keepAlive); err == nil {
		return keepAlive, nil
	}
	keepAlive.Close()
	if errors.Is(err, unix.EPIPE) { // the watchdog has ended without an answer
		return nil, nil
	}
	return nil, err
}

// openKeepAlive returns nil if no watchdog has the pipe open.
func (d dataDir) openKeepAlive() (*os.File, error) {
	keepAlive, err := d.open(keepAliveFile, os.O_WRONLY|unix.O_NONBLOCK)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENXIO) {
		return nil, nil
	}
	return keepAlive, err
}

func (d dataDir) waitForEcho(ctx context.Context, keepAlive *os.File) error {
	echo, err := d.open(echoFile, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	echo.Close()
	token := []byte(rand.Text() + "\n")
	return poll(ctx, func() (bool, error) {
		if _, err := keepAlive.Write(token); err != nil {
			return false, err
		}
		answer, err := os.ReadFile(echo.Name())
		return bytes.Contains(answer, token), err
	})
}

// waitUntilStopped waits for the last process of a server that has no more users.
func (d dataDir) waitUntilStopped(ctx context.Context) error {
	if running, err := d.running(); !running || err != nil {
		return err
	}
	if err := d.stopIfNoWatchdog(ctx); err != nil {
		return err
	}
	return poll(ctx, func() (bool, error) {
		running, err := d.running()
		return !running, err
	})
}

// stopIfNoWatchdog stops the server if its watchdog was killed.
func (d dataDir) stopIfNoWatchdog(ctx context.Context) error {
	if keepAlive, err := d.openKeepAlive(); err != nil {
		return err
	} else if keepAlive != nil {
		return keepAlive.Close()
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
