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

	"golang.org/x/sync/errgroup"

	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/destination"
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

func (t folderTarget) Send(_ context.Context, e record.OutboxEntry) Answer {
	s := t.newStaging()
	defer s.discard()
	if err := s.write([]record.OutboxEntry{e}); err != nil {
		return Answer{State: record.Pending, Detail: err.Error()}
	}
	return s.publish([]record.OutboxEntry{e})[0]
}

// A staging is a hidden folder in the target. Files are written there, and then moved out, so one that it lacks has been delivered.
type staging struct{ folder, name string }

func (t folderTarget) newStaging() staging { return staging{string(t), ".idocdb-" + rand.Text()} }

func (s staging) path() string { return filepath.Join(s.folder, filepath.Base(s.name)) }

// seal is an empty file. Without it, someone has cleared the folder, and an absent file proves nothing.
func (s staging) seal() string { return filepath.Join(s.path(), ".seal") }

// paths returns where an entry is hidden, and where it is delivered. A receiver that looks into folders finds no name with its extension.
func (s staging) paths(e record.OutboxEntry) (hidden, final string) {
	return filepath.Join(s.path(), fmt.Sprint(".", e.ID)), filepath.Join(s.folder, FileName(&record.Message{ID: e.ID, Name: e.Name}))
}

// write makes the files survive a power cut. The disk takes many at once in little more time than one.
func (s staging) write(entries []record.OutboxEntry) error {
	err := cmp.Or(os.MkdirAll(s.path(), 0o777), os.WriteFile(s.seal(), nil, 0o600))
	var syncing errgroup.Group
	syncing.SetLimit(32)
	for _, e := range entries {
		if hidden, _ := s.paths(e); err == nil {
			err = os.WriteFile(hidden, e.Body, 0o666) //nolint:gosec // the receiver may be another user
		}
	}
	for _, e := range entries {
		hidden, _ := s.paths(e)
		syncing.Go(func() error { return atomicfile.Sync(hidden) })
	}
	return cmp.Or(err, syncing.Wait(), atomicfile.Sync(s.path()), atomicfile.Sync(s.folder))
}

// publish moves out the files that are still there, and answers for each entry. One without a body stays.
func (s staging) publish(entries []record.OutboxEntry) []Answer {
	exists := func(path string) bool { _, err := os.Lstat(path); return err == nil }
	answers := slice.Map(entries, func(e record.OutboxEntry) Answer {
		hidden, final := s.paths(e)
		switch _, err := os.Lstat(hidden); {
		case errors.Is(err, fs.ErrNotExist) && exists(s.seal()):
		case err != nil:
			return Answer{State: record.Unknown, Detail: err.Error()}
		case e.Body == nil:
			return Answer{State: record.Failed, Detail: wasPruned}
		case exists(final):
			return Answer{State: record.Failed, Detail: final + " exists, and is left as it is; dispatch again for another name"}
		default:
			if err := os.Rename(hidden, final); err != nil && exists(hidden) {
				return Answer{State: record.Pending, Detail: err.Error()}
			} else if err != nil {
				return Answer{State: record.Unknown, Detail: err.Error()}
			}
		}
		return Answer{State: record.Sent, Detail: final}
	})
	err := atomicfile.Sync(s.folder)
	for i, a := range answers {
		if err != nil && a.State == record.Sent {
			answers[i] = Answer{State: record.Unknown, Detail: err.Error()}
		}
	}
	return answers
}

// discard renames it first, so that nobody takes a file that it removes for one that was delivered.
func (s staging) discard() {
	if s.name != "" {
		_ = os.Rename(s.path(), s.path()+"~")
		_ = os.RemoveAll(s.path() + "~")
	}
}
