package localdb

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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
func (t *task) launch() {
	owner, binDir := t.inspectCluster()
	cmd := owner.command(context.Background(), shell, "-c", watchdog, "idocdb-watchdog",
		filepath.Join(binDir, "postgres"), "-D", t.pathTo(owner, t.path(clusterDir)), "-p", port,
		"-c", "listen_addresses=",
		"-c", "unix_socket_directories=.", // the cluster, however long its path
		"-c", "unix_socket_permissions=0700",
		// Failed statements quote documents, which do not belong in a log.
		"-c", "log_min_messages=log",
		"-c", "log_min_error_statement=panic",
	)
	if t.err != nil {
		return
	}
	if err := unix.Mkfifo(t.path(keepAliveFile), 0o600); err != nil && !errors.Is(err, fs.ErrExist) {
		t.fail(fmt.Errorf("create %s: %w", t.path(keepAliveFile), err))
	}
	pipe := t.open(keepAliveFile, os.O_RDONLY|unix.O_NONBLOCK) // it would otherwise wait for a writer
	defer pipe.Close()
	t.do(func() error { return unix.SetNonblock(int(pipe.Fd()), false) })
	t.keepAlive = t.open(keepAliveFile, os.O_WRONLY)

	const rewrite = os.O_WRONLY | os.O_CREATE | os.O_TRUNC | os.O_APPEND
	echo, log := t.open(echoFile, rewrite), t.open(logFile, rewrite)
	defer echo.Close()
	defer log.Close()
	cluster, err := os.Open(t.path(clusterDir))
	t.fail(err)
	defer cluster.Close() // without unlocking: the lock passes to the server
	t.tryLock(cluster, exclusive)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = pipe, echo, log, []*os.File{cluster}
	if t.do(cmd.Start); t.err == nil {
		go cmd.Wait() //nolint:errcheck // Only reaps it: the watchdog always ends by its own signal.
	}
}

// join returns a keep-alive pipe to the running server, or nil if none is running.
// An open pipe is not enough, because the watchdog may have just read its end.
// An echo proves that the watchdog still reads, and the open pipe keeps it reading.
func (t *task) join() *os.File {
	keepAlive := t.openIfThere(keepAliveFile, os.O_WRONLY)
	if keepAlive == nil {
		return nil
	}
	t.open(echoFile, os.O_WRONLY|os.O_CREATE|os.O_TRUNC).Close()
	token := []byte(rand.Text() + "\n")
	t.poll(func() bool {
		_, writeErr := keepAlive.Write(token)
		answer, readErr := os.ReadFile(t.path(echoFile))
		t.fail(cmp.Or(writeErr, readErr))
		return bytes.Contains(answer, token)
	})
	if t.err == nil {
		return keepAlive
	}
	keepAlive.Close()
	if errors.Is(t.err, unix.EPIPE) { // the watchdog has ended without an answer
		t.err = nil
	}
	return nil
}

// waitUntilStopped waits for the last process of a server that has no more users.
func (t *task) waitUntilStopped() {
	if t.running() {
		t.stopIfNoWatchdog()
		t.poll(func() bool { return !t.running() })
	}
}

// stopIfNoWatchdog stops the server if its watchdog was killed.
func (t *task) stopIfNoWatchdog() {
	if keepAlive := t.openIfThere(keepAliveFile, os.O_WRONLY); keepAlive != nil {
		keepAlive.Close()
	} else if pidFile := t.openIfThere(clusterDir+"/postmaster.pid", os.O_RDONLY); pidFile != nil {
		defer pidFile.Close()
		// The owner wrote the pid, so the signal has only the owner's rights.
		cmd := t.clusterOwner().command(t.ctx, shell, "-c", `read -r pid && kill -INT "$pid" || true`)
		cmd.Stdin = pidFile
		t.do(cmd.Run)
	}
}
