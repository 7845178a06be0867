package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/idocdb/inbound"
	"example.com/idocdb/record"
)

// A watched file moves into loadingFolder before it is read, so that a new file
// of its name cannot take its place unread, and out of it only after the commit.
// What a crash leaves there is loaded again, which adds nothing twice.
const (
	loadingFolder  = "loading"
	doneFolder     = "done"
	rejectedFolder = "rejected"

	scanEvery   = 250 * time.Millisecond
	shortSettle = time.Second // is enough for a file that shows that it is complete
	retryAfter  = 5 * time.Second
)

// temporarySuffixes end the names that programs give a file while they write it.
var temporarySuffixes = []string{".tmp", ".part", ".partial", ".filepart", ".crdownload", "~"}

// watcher polls, since notifications do not cross network file systems.
type watcher struct {
	*Server
	seen map[string]*fileState // by path
}

// fileState is a file's metadata, and the time since which it is unchanged.
type fileState struct {
	info      fs.FileInfo
	since     time.Time
	notBefore time.Time
}

func newWatcher(s *Server) (*watcher, error) {
	w := &watcher{Server: s}
	for _, folder := range []string{loadingFolder, doneFolder, rejectedFolder} {
		if err := os.MkdirAll(w.path(folder), 0o777); err != nil {
			return nil, fmt.Errorf("preparing the watched folder: %w", err)
		}
	}
	return w, nil
}

func (w *watcher) path(folder string) string { return filepath.Join(w.config.Watch, folder) }

// run starts no new file once ctx is done, and cancels the file in progress when work is done.
func (w *watcher) run(ctx, work context.Context) {
	for ctx.Err() == nil {
		pause := scanEvery
		if err := w.scan(ctx, work); err != nil {
			w.config.Log.Error("watching", "error", err)
			pause = retryAfter
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// scan loads the files that are ready, in name order. It stops at the first that the database does not take.
func (w *watcher) scan(ctx, work context.Context) error {
	paths, err := w.list()
	for _, path := range paths {
		if ctx.Err() != nil {
			break
		}
		seen := w.seen[path]
		if time.Now().Before(seen.notBefore) {
			continue
		}
		switch err := w.load(work, path, seen); {
		case err == nil:
		case !errors.As(err, new(*fs.PathError)) && !errors.As(err, new(*os.LinkError)):
			return err
		case !errors.Is(err, fs.ErrNotExist): // if it is gone, another watcher has it
			w.config.Log.Error("watched file left where it is", "error", err)
			seen.notBefore = time.Now().Add(time.Minute)
		}
	}
	return err
}

// list returns the candidates, and records since when each is unchanged. It skips links, which could lead anywhere.
func (w *watcher) list() (paths []string, _ error) {
	before := w.seen
	w.seen = map[string]*fileState{}
	for _, folder := range []string{w.path(loadingFolder), w.config.Watch} {
		entries, err := os.ReadDir(folder)
		if err != nil && (folder == w.config.Watch || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
		for _, entry := range entries {
			name := strings.ToLower(entry.Name())
			info, err := entry.Info()
			if err != nil || !info.Mode().IsRegular() || name[0] == '.' ||
				slices.ContainsFunc(temporarySuffixes, func(end string) bool { return strings.HasSuffix(name, end) }) {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			seen := before[path]
			if seen == nil || !unchanged(seen.info, info) {
				seen = &fileState{info: info, since: time.Now(), notBefore: time.Now().Add(min(shortSettle, w.config.Settle))}
			}
			w.seen[path] = seen
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func unchanged(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// isAt reports whether the file is at a path, and still as it was seen.
func (f *fileState) isAt(path string) bool {
	now, err := os.Lstat(path)
	return err == nil && unchanged(f.info, now)
}

// isComplete reports whether a file that nobody has open for writing is complete, as far as can be told.
func (w *watcher) isComplete(ctx context.Context, input record.Input, seen *fileState) (complete bool, _ error) {
	settled := seen.since.Add(w.config.Settle)
	if !time.Now().Before(settled) {
		return true, nil
	}
	err := w.runJob(ctx, input.Size, func(ctx context.Context) error {
		complete, _ = w.intake.AreComplete(inbound.Messages(ctx, input)) // if it cannot be read, loading will say so
		return nil
	})
	if !complete {
		seen.notBefore = settled
	}
	return complete, err
}

// load loads a file if it is complete. One that changes meanwhile is left for a later scan.
func (w *watcher) load(ctx context.Context, path string, seen *fileState) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if isBeingWritten(file) {
		return nil
	}
	input := record.Input{Name: seen.info.Name(), Body: file, Size: seen.info.Size(), Encoding: w.config.WatchEncoding}
	if complete, err := w.isComplete(ctx, input, seen); !complete || !seen.isAt(path) {
		return err
	}
	if filepath.Dir(path) != w.path(loadingFolder) {
		if path, err = w.move(path, loadingFolder); err != nil || !seen.isAt(path) {
			return err
		}
		w.seen[path] = seen // so that it keeps its place in the order if the database is unavailable
	}
	var receipt inbound.Receipt
	err = w.runJob(ctx, input.Size, func(ctx context.Context) (err error) {
		receipt, err = w.receive(ctx, "folder", input)
		return err
	})
	if err != nil || !seen.isAt(path) {
		return err
	}
	folder := doneFolder
	if receipt.Rejected > 0 {
		folder = rejectedFolder
	}
	_, err = w.move(path, folder)
	return err
}

// move puts a file into one of our folders. If its name is taken there, the time is added to the name.
func (w *watcher) move(path, folder string) (string, error) {
	if err := os.Mkdir(w.path(folder), 0o777); err != nil && !errors.Is(err, fs.ErrExist) { // someone may have removed it
		return "", err
	}
	const longestStem, longestExtension = 200, 30 // with the time added, a name stays within 255 bytes
	name := filepath.Base(path)
	extension := filepath.Ext(name)
	if len(extension) > longestExtension {
		extension = ""
	}
	stem := strings.ToValidUTF8(name[:min(len(name)-len(extension), longestStem)], "")
	for target := filepath.Join(w.path(folder), name); ; {
		if err := renameToNew(path, target); !errors.Is(err, fs.ErrExist) {
			return target, err
		}
		target = filepath.Join(w.path(folder), stem+time.Now().UTC().Format(".20060102T150405.000000")+extension)
	}
}

// renameIfFree is renameToNew where the system cannot do that in one step.
func renameIfFree(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}
