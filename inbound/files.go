package inbound

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/unpack"
	"example.com/idocdb/record"
)

// Files is a list of messages in files.
type Files struct {
	Encoding string // if set, overrides what the messages declare
	Inspect  record.Inspector
	Size     int64 // the total size

	names  []string
	spools map[int]*pipeline.Spool // of the streams, by the index of their names
	ctx    context.Context
}

// Find lists the files that paths name. A folder means the files at
// any depth in it, in name order, except hidden ones; "-" stands for stdin.
// Streams are read to their end at once. Reading the files fails once ctx is done. Close the result.
func Find(ctx context.Context, paths []string, stdin io.Reader) (*Files, error) {
	f := &Files{ctx: ctx, spools: map[int]*pipeline.Spool{}}
	for _, path := range paths {
		if err := f.add(path, stdin); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

func (f *Files) add(path string, stdin io.Reader) error {
	if path == "-" {
		return f.addStream("stdin", stdin)
	}
	if isAdded, err := f.addStored(path, nil); isAdded || err != nil {
		return err
	}
	stream, err := pipeline.Await(f.ctx, func() (*os.File, error) { return os.Open(path) }) // a named pipe waits for its writer
	if err != nil {
		return err
	}
	defer stream.Close()
	return f.addStream(path, stream)
}

// addStored adds a file or a folder, and reports whether the path is one. It follows symbolic links, except those back to a folder above.
func (f *Files) addStored(path string, above []fs.FileInfo) (bool, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return false, err
	case info.Mode().IsRegular():
		f.names = append(f.names, path)
		f.Size += info.Size()
		return true, nil
	case !info.IsDir() || slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }):
		return false, nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if err == nil && !strings.HasPrefix(entry.Name(), ".") {
			_, err = f.addStored(filepath.Join(path, entry.Name()), append(above, info))
		}
	}
	return true, err
}

func (f *Files) addStream(name string, stream io.Reader) error {
	spool := &pipeline.Spool{}
	f.spools[len(f.names)] = spool
	f.names = append(f.names, name)
	size, err := io.Copy(spool, pipeline.Interruptible(f.ctx, stream))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	f.Size += size
	return nil
}

// Len returns the number of files.
func (f *Files) Len() int { return len(f.names) }

// Inputs opens the files one at a time, and yields their [Messages].
func (f *Files) Inputs() record.Inputs { return f.CutBy(unpack.Joined) }

// CutBy is Inputs with another way to cut the files and the members of archives.
func (f *Files) CutBy(cut record.Cut) record.Inputs {
	return series.Of(func(emit func(record.Input) error) (err error) {
		for i := 0; err == nil && i < len(f.names); i++ {
			err = f.read(i, cut, emit)
		}
		return err
	})
}

// A smallFile is read once, and not by each step that looks into it.
const smallFile = 64 << 10

func (f *Files) read(i int, cut record.Cut, emit func(record.Input) error) error {
	input := record.Input{Name: f.names[i], Encoding: f.Encoding, Inspect: f.Inspect}
	if spool := f.spools[i]; spool != nil {
		input.Body, input.Size = spool.Reader(), spool.Reader().Size()
	} else {
		opened, err := os.Open(input.Name)
		if err != nil {
			return err
		}
		defer opened.Close()
		input.Body, input.IsFile = opened, true
		if input.Size, err = opened.Seek(0, io.SeekEnd); err != nil {
			return err
		}
		if input.Size <= smallFile {
			content := make([]byte, input.Size)
			if _, err := opened.ReadAt(content, 0); err != nil {
				return fmt.Errorf("%s: %w", input.Name, err)
			}
			input.Body = bytes.NewReader(content)
		}
	}
	return unpack.Members(f.ctx, input, cut, emit)
}

// Close frees the copies of streams.
func (f *Files) Close() {
	for _, spool := range f.spools {
		spool.Close()
	}
}

// Messages returns the messages in one file or request body. All input passes through it, from any source.
// Each member of a zip, gzip or tar archive is a message named archive!member, and so is each of several XML files that were joined.
// Reading them fails once ctx is done.
func Messages(ctx context.Context, input record.Input) record.Inputs {
	return series.Of(func(emit func(record.Input) error) error { return unpack.Members(ctx, input, unpack.Joined, emit) })
}

// Bytes is Messages for a file that is in memory.
func Bytes(name string, content []byte) record.Inputs {
	return Messages(context.Background(), record.Input{Name: name, Body: bytes.NewReader(content), Size: int64(len(content))})
}
