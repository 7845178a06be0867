package outbound

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/destination"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// folderTarget writes each entry atomically, as a new file.
type folderTarget string

// ToFolder returns the target that writes files into a folder, which it creates with the first.
// A folder and a link to it are one target.
func ToFolder(path string) (Target, error) {
	path, err := filepath.Abs(path)
	return folderTarget(destination.RealPath(path)), err
}

func (t folderTarget) String() string { return string(t) }

// Send is for a caller's target that wraps this one. A dispatch does not use it, and so can finish what a crash has left.
func (t folderTarget) Send(_ context.Context, e record.OutboxEntry) Answer {
	var files staging
	defer files.close()
	one := []*pg.Attempt{{OutboxEntry: e}}
	if err := files.write(t, 0, one); err != nil {
		return Answer{State: record.Pending, Detail: err.Error()}
	}
	files.publish(one)
	return Answer{State: one[0].State, Detail: one[0].Detail}
}

// hidden holds the stagings, so that finding them does not list all delivered files.
func (t folderTarget) hidden() string { return filepath.Join(string(t), ".idocdb") }

// stagings returns the names of those of one database.
func (t folderTarget) stagings(database int64) []string {
	if t == "" {
		return nil
	}
	entries, _ := os.ReadDir(t.hidden())
	return slice.Filter(slice.Map(entries, fs.DirEntry.Name), func(name string) bool { return strings.HasPrefix(name, fmt.Sprint(database, "-")) })
}

// A staging is a hidden folder for one group. Its files are written, it is sealed, and they are moved out. So one that a
// sealed folder lacks has been delivered. Whoever works on it holds the lock on its seal, which ends with the process.
type staging struct {
	folder   folderTarget
	name     string
	seal     *os.File
	isNeeded bool // so close leaves it
}

func (s *staging) path(name string) string { return filepath.Join(s.folder.hidden(), s.name, name) }

// fileOf has no extension, in case the receiver looks into folders.
func (s *staging) fileOf(a *pg.Attempt) string { return s.path(fmt.Sprint(".", a.ID)) }

func (s *staging) lock() (err error) {
	if s.seal, err = os.OpenFile(s.path(".seal"), os.O_RDWR|os.O_CREATE, 0o666); err != nil { //nolint:gosec // the next run may be another user's
		return err
	}
	return syscall.Flock(int(s.seal.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// isSealed is false once someone has cleared the folder. An absent file then proves nothing.
func (s *staging) isSealed() bool {
	info, err := os.Stat(s.path(".seal"))
	return err == nil && info.Size() > 0
}

// write starts a staging whose files survive a power cut. The disk takes many at once in little more time than one.
func (s *staging) write(folder folderTarget, database int64, group []*pg.Attempt) error {
	s.folder, s.name = folder, fmt.Sprint(database, "-", rand.Text())
	if err := cmp.Or(os.MkdirAll(s.path(""), 0o777), s.lock()); err != nil {
		return err
	}
	err := slice.Each(group, func(a *pg.Attempt) error { return os.WriteFile(s.fileOf(a), a.Body, 0o666) }) //nolint:gosec // the receiver may be another user
	_, errSeal := s.seal.WriteString("\n")
	var syncing errgroup.Group
	syncing.SetLimit(32)
	for _, path := range append(slice.Map(group, s.fileOf), s.path(".seal"), s.path(""), folder.hidden(), string(folder)) {
		syncing.Go(func() error { return atomicfile.Sync(path) })
	}
	return cmp.Or(err, errSeal, syncing.Wait())
}

// publish moves out the files that are still there, and gives each attempt its answer.
func (s *staging) publish(group []*pg.Attempt) {
	exists := func(path string) bool { _, err := os.Lstat(path); return err == nil }
	for _, a := range group {
		hidden, final := s.fileOf(a), filepath.Join(string(s.folder), FileName(&record.Message{ID: a.ID, Name: a.Name}))
		a.State, a.Detail, a.Stopped = record.Sent, final, false
		switch _, err := os.Lstat(hidden); {
		case errors.Is(err, fs.ErrNotExist) && s.isSealed():
		case err != nil:
			a.State, a.Detail = record.Unknown, err.Error()
		case a.Body == nil:
			a.State, a.Detail, a.Retry = record.Failed, wasPruned, true
		case exists(final):
			a.State, a.Detail = record.Failed, final+" exists, and is left as it is; dispatch again for another name"
		default:
			if err := os.Rename(hidden, final); err != nil && exists(hidden) {
				a.State, a.Detail, a.Stopped = record.Pending, err.Error(), true
			} else if err != nil {
				a.State, a.Detail = record.Unknown, err.Error()
			}
		}
	}
	err := atomicfile.Sync(string(s.folder))
	for _, a := range group {
		if err != nil && a.State == record.Sent {
			a.State, a.Detail = record.Unknown, err.Error()
		}
	}
}

func (s *staging) close() {
	if _ = s.seal.Close(); s.name != "" && !s.isNeeded {
		_ = os.RemoveAll(s.path(""))
		_ = os.Remove(s.folder.hidden()) // if it is empty
	}
}
