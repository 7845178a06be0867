package localdb

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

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

type lockMode int

const (
	shared    lockMode = unix.LOCK_SH
	exclusive lockMode = unix.LOCK_EX
)

// lock waits for a lock on the named file. The kernel frees it if its holder dies.
func (t *task) lock(name string, mode lockMode) *os.File {
	f := t.open(name, os.O_RDWR|os.O_CREATE)
	t.poll(func() bool { return t.tryLock(f, mode) })
	return f
}

func (t *task) tryLock(f *os.File, mode lockMode) bool {
	if t.err != nil {
		return false
	}
	err := unix.Flock(int(f.Fd()), int(mode)|unix.LOCK_NB)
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
