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

	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/tune"
)

// Under --evolve, the files of -m follow the database.

func named(mappings []*metadata.Mapping, name string) *metadata.Mapping {
	return slice.Find(mappings, func(m *metadata.Mapping) bool { return m.Name == name })
}

// noteFolder keeps the first path that is a folder, or can become one. It reports whether the path is a folder without a mapping.
func (l *loading) noteFolder(path string) (isEmpty bool) {
	entries, err := os.ReadDir(path)
	if isNew := errors.Is(err, fs.ErrNotExist) && !metadata.IsFileName(filepath.Base(path)); err != nil && !isNew {
		return false // Load reports a folder that cannot be read
	}
	l.folder = cmp.Or(l.folder, path)
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return metadata.IsFileName(e.Name()) })
}

// follow brings the files that are behind up to date, and gives some types a file if they have none. It returns those that it wrote.
func (l *loading) follow(ctx context.Context, types []string) (written []string, _ error) {
	l.fileLock.Lock()
	defer l.fileLock.Unlock()
	for count := -1; count < len(written); { // after a write, another process may have a later version
		count = len(written)
		stored, err := l.store.Mappings(ctx)
		for _, m := range stored {
			file, failure := l.writeFile(ctx, m, slices.Contains(types, m.Name))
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

// writeFile returns the file that it has written for a stored mapping, if any. One that the user has changed is left alone.
func (l *loading) writeFile(ctx context.Context, stored *metadata.Mapping, needsFile bool) (string, error) {
	file, given := filepath.Join(l.folder, filepath.Base(stored.Name)+".yaml"), named(l.mappings, stored.Name)
	for slices.ContainsFunc(l.mappings, func(m *metadata.Mapping) bool { return m.File == file }) {
		file = strings.TrimSuffix(file, ".yaml") + "_other.yaml"
	}
	switch missing, _ := stored.MissingStep(); {
	case missing != "", given == nil && (!needsFile || l.folder == ""), given != nil && given.Canonical() == stored.Canonical():
		return "", nil
	case given != nil:
		file = given.File
	}
	source, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		source, err = []byte(stored.Source), os.MkdirAll(filepath.Dir(file), 0o777)
	} else if source, err = l.updated(ctx, file, source, stored); source == nil {
		return "", err
	}
	if err == nil {
		err = atomicfile.Write(file, source)
	}
	if err != nil {
		return "", err
	}
	now := *stored
	now.File, l.mappings = file, append(slices.DeleteFunc(l.mappings, func(m *metadata.Mapping) bool { return m == given }), &now)
	return file, nil
}

// updated returns the text of a file with the changes of the stored mapping, or nil unless it is behind.
func (l *loading) updated(ctx context.Context, file string, source []byte, stored *metadata.Mapping) ([]byte, error) {
	m, err := metadata.Parse(file, source, l.mappingOptions())
	if err != nil || m.Name != stored.Name {
		return nil, cmp.Or(err, fmt.Errorf("%s holds another mapping; rename that file", file))
	}
	if isBehind, err := pg.Of(l.store).Behind(ctx, m); !isBehind {
		return nil, err
	}
	return tune.Follow(file, source, l.mappingOptions(), stored)
}
