package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/store"
	"example.com/idocdb/tune"
)

// mappingFiles are those of -m, which follow the database under --evolve.
type mappingFiles struct {
	store   *store.Store
	given   []*metadata.Mapping // as they were last read or written
	options metadata.Options
	folder  string // for the mappings that have no file yet; may be empty
	mu      sync.Mutex
}

// openToEvolve is openWith, except that -m may also name a folder that is empty or does not exist yet.
func (a *app) openToEvolve(ctx context.Context, flags mappingFlags, isDryRun bool) (f *mappingFiles, err error) {
	f = &mappingFiles{options: a.mappingOptions(flags)}
	if err := f.load(flags.paths); err != nil {
		return nil, err
	}
	if f.store, err = a.open(ctx); err != nil {
		return nil, err
	}
	if isDryRun {
		stored, err := f.store.Mappings(ctx)
		if err != nil {
			return nil, err
		}
		if m := slice.Find(f.given, func(m *metadata.Mapping) bool { return named(stored, m.Name) == nil }); m != nil {
			return nil, fmt.Errorf("%s is not in the database yet, and a dry run creates nothing; run `idocdb apply -m %[1]s` first", m.File)
		}
	}
	return f, f.store.Register(ctx, f.given...)
}

func named(mappings []*metadata.Mapping, name string) *metadata.Mapping {
	return slice.Find(mappings, func(m *metadata.Mapping) bool { return m.Name == name })
}

func (f *mappingFiles) load(given []string) (err error) {
	var paths []string
	for _, path := range given {
		entries, err := os.ReadDir(path)
		isNew := errors.Is(err, fs.ErrNotExist) && !metadata.IsFileName(filepath.Base(path))
		isFolder := isNew || err == nil // Load reports a folder that cannot be read
		if isFolder && f.folder == "" {
			f.folder = path
		}
		if !isFolder || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return metadata.IsFileName(e.Name()) }) {
			paths = append(paths, path)
		}
	}
	f.given, err = metadata.Load(paths, f.options)
	return err
}

// follow brings the files that are behind up to date, and gives some types a file if they have none. It returns those that it wrote.
func (f *mappingFiles) follow(ctx context.Context, types []string) (written []string, _ error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for count := -1; count < len(written); { // after a write, another process may have a later version
		count = len(written)
		stored, err := f.store.Mappings(ctx)
		for _, m := range stored {
			file, failure := f.write(ctx, m, slices.Contains(types, m.Name))
			if err = cmp.Or(err, failure); file != "" {
				written = append(written, file)
			}
		}
		if err != nil {
			return written, err
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(written))), nil
}

// write returns the file that it has written for a stored mapping, if any. One that the user has changed is left alone.
func (f *mappingFiles) write(ctx context.Context, stored *metadata.Mapping, needsFile bool) (string, error) {
	file, given := filepath.Join(f.folder, filepath.Base(stored.Name)+".yaml"), named(f.given, stored.Name)
	for slices.ContainsFunc(f.given, func(m *metadata.Mapping) bool { return m.File == file }) {
		file = strings.TrimSuffix(file, ".yaml") + "_other.yaml"
	}
	switch missing, _ := stored.MissingStep(); {
	case missing != "", given == nil && (!needsFile || f.folder == ""), given != nil && given.Canonical() == stored.Canonical():
		return "", nil
	case given != nil:
		file = given.File
	}
	source, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		source, err = []byte(stored.Source), os.MkdirAll(filepath.Dir(file), 0o777)
	} else if source, err = f.updated(ctx, file, source, stored); source == nil {
		return "", err
	}
	if err == nil {
		err = atomicfile.Write(file, source)
	}
	if err != nil {
		return "", err
	}
	now := *stored
	now.File, f.given = file, append(slices.DeleteFunc(f.given, func(m *metadata.Mapping) bool { return m == given }), &now)
	return file, nil
}

// updated returns the text of a file with the changes of the stored mapping, or nil unless it is behind.
func (f *mappingFiles) updated(ctx context.Context, file string, source []byte, stored *metadata.Mapping) ([]byte, error) {
	m, err := metadata.Parse(file, source, f.options)
	if err != nil || m.Name != stored.Name {
		return nil, cmp.Or(err, fmt.Errorf("%s holds another mapping; rename that file", file))
	}
	if isBehind, err := pg.Of(f.store).Behind(ctx, m); !isBehind {
		return nil, err
	}
	return tune.Follow(file, source, f.options, stored)
}
