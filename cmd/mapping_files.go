package cmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
	paths   []string
	options metadata.Options
	folder  string // for the mappings that have no file yet; may be empty
	mu      sync.Mutex
}

// openToEvolve is openWith, except that -m may also name a folder that is empty or does not exist yet.
func (a *app) openToEvolve(ctx context.Context, flags mappingFlags, isDryRun bool) (f *mappingFiles, err error) {
	f = &mappingFiles{paths: flags.paths, options: a.mappingOptions(flags)}
	given, err := f.load()
	if err != nil {
		return nil, err
	}
	if f.store, err = a.open(ctx); err != nil {
		return nil, err
	}
	stored, err := f.store.Mappings(ctx)
	for _, m := range given {
		if err == nil && isDryRun && named(stored, m.Name) == nil {
			err = fmt.Errorf("%s is not in the database yet, and a dry run creates nothing; run `idocdb apply -m %[1]s` first", m.File)
		}
	}
	if err != nil {
		return nil, err
	}
	return f, f.store.Register(ctx, given...)
}

func named(mappings []*metadata.Mapping, name string) *metadata.Mapping {
	return slice.Find(mappings, func(m *metadata.Mapping) bool { return m.Name == name })
}

func (f *mappingFiles) load() ([]*metadata.Mapping, error) {
	var paths []string
	for _, path := range f.paths {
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
	return metadata.Load(paths, f.options)
}

// follow brings the files that are behind up to date, and gives some types a file if they have none. It returns those that it wrote.
func (f *mappingFiles) follow(ctx context.Context, types []string) (written []string, _ error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for again := len(f.paths) > 0; again; { // another process may have written a later version meanwhile
		given, errGiven := f.load()
		stored, err := f.store.Mappings(ctx)
		if err = errors.Join(errGiven, err); err != nil {
			return written, err
		}
		again = false
		for _, m := range stored {
			file, source, err := f.sourceFor(ctx, m, named(given, m.Name), slices.Contains(types, m.Name))
			if err == nil && file != "" {
				err, again = atomicfile.Write(file, source), true
			}
			if err != nil {
				return written, err
			}
			if file != "" && !slices.Contains(written, file) {
				written = append(written, file)
			}
		}
	}
	return written, nil
}

// sourceFor returns the file to write for a stored mapping, if there is one. A file that the user has changed is left alone.
func (f *mappingFiles) sourceFor(ctx context.Context, stored, given *metadata.Mapping, needsFile bool) (file string, source []byte, err error) {
	missing, _ := stored.MissingStep()
	switch {
	case missing != "", given == nil && (!needsFile || f.folder == ""), given != nil && given.Canonical() == stored.Canonical():
		return "", nil, nil
	case given == nil:
		file = filepath.Join(f.folder, filepath.Base(stored.Name)+".yaml")
		if others, err := metadata.Load([]string{file}, f.options); err == nil && named(others, stored.Name) == nil {
			return "", nil, fmt.Errorf("%s holds another mapping; rename that file", file)
		}
		return file, []byte(stored.Source), os.MkdirAll(f.folder, 0o777)
	}
	if isBehind, err := pg.Of(f.store).Behind(ctx, given); !isBehind {
		return "", nil, err
	}
	if source, err = os.ReadFile(given.File); err == nil {
		source, err = tune.Follow(given.File, source, f.options, stored)
	}
	return given.File, source, err
}
