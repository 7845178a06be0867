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

	"github.com/spf13/cobra"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/split"
	"example.com/idocdb/internal/unpack"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

// inputFlags say how to read the INPUT arguments.
type inputFlags struct {
	encoding string
	splitter unpack.Splitter
	inspect  string
}

func (f *inputFlags) addEncoding(c *cobra.Command) {
	addEncoding(c, &f.encoding, "the inputs' `encoding`, such as ISO-8859-1 (default what they declare, else UTF-8)")
}

func (f *inputFlags) add(c *cobra.Command) {
	f.addEncoding(c)
	c.Flags().Func("start", "split each input into records, at the lines that match this `regexp`, which begins with ^", f.setStart)
	c.Flags().Func("inspect", "`input|output|both`: log what enters and leaves the record splitter to stderr (default none)", into(&f.inspect, parseInspect))
}

func (f *inputFlags) setStart(expression string) (err error) {
	if f.splitter.Start != nil {
		return errors.New("an input takes one pattern; join the alternatives with |")
	}
	f.splitter.Start, err = split.Compile(expression)
	return err
}

var inspectChoices = []string{"none", "input", "output", "both"}

func parseInspect(side string) (string, error) {
	if side != "" && !slices.Contains(inspectChoices, side) {
		return "", errors.New("must be none, input, output or both")
	}
	return side, nil
}

// inspector returns what --inspect asks for.
func (a *app) inspector() record.Inspector {
	log := func(side string) func(string, int, string) {
		if a.input.inspect != side && a.input.inspect != "both" {
			return nil
		}
		return func(file string, line int, text string) { a.notef("%-6s %s:%d %q", side, file, line, text) }
	}
	var warned sync.Map // some commands read their inputs several times
	warn := func(file string, line int, text string) {
		if _, isKnown := warned.LoadOrStore(file, true); !isKnown {
			a.notef("warning: %s:%d: %s", file, line, text)
		}
	}
	return record.Inspector{Line: log("input"), Record: log("output"), Warning: warn}
}

func (a *app) findInputs(ctx context.Context) (err error) {
	a.inputs, a.inputSize, err = a.messagesIn(ctx, a.args...)
	return err
}

// messagesIn returns the messages that paths name, and their size.
func (a *app) messagesIn(ctx context.Context, paths ...string) (record.Inputs, int64, error) {
	files, err := inbound.Find(ctx, paths, a.stdin)
	if err != nil {
		return nil, 0, err
	}
	a.closers = append(a.closers, files.Close)
	if files.Len() == 0 {
		a.notef("There is no file in %s.", strings.Join(paths, ", "))
	}
	files.Encoding, files.Inspect = a.input.encoding, a.inspector()
	if a.input.splitter.Start != nil {
		return files.CutBy(a.input.splitter.Messages), files.Size, nil
	}
	return files.Inputs(), files.Size, nil
}

func needsInputs(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name the input: files, folders, or - for stdin")
	}
	return nil
}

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
