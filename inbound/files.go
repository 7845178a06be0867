package inbound

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/unpack"
	"example.com/idocdb/record"
)

// Files is a list of messages in files.
type Files struct {
	Encoding string // if set, overrides what the messages declare
	Inspect  record.Inspector
	Size     int64 // the total size

	files []file
	ctx   context.Context
}

type file struct {
	name  string
	spool *pipeline.Spool // of a stream
}

// Find lists the files that paths name. A folder means the files at
// any depth in it, in name order, except hidden ones; "-" stands for stdin.
// Streams are read to their end at once. Reading the files fails once ctx is done. Close the result.
func Find(ctx context.Context, paths []string, stdin io.Reader) (*Files, error) {
	f := &Files{ctx: ctx}
	for _, path := range paths {
		if err := f.add(ctx, path, stdin); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

func (f *Files) add(ctx context.Context, path string, stdin io.Reader) error {
	if path == "-" {
		return f.addStream(ctx, "stdin", stdin)
	}
	if isAdded, err := f.addStored(path, nil); isAdded || err != nil {
		return err
	}
	stream, err := pipeline.Await(ctx, func() (*os.File, error) { return os.Open(path) }) // a named pipe waits for its writer
	if err != nil {
		return err
	}
	defer stream.Close()
	return f.addStream(ctx, path, stream)
}

// addStored adds a file or a folder, and reports whether the path is one. It follows symbolic links, except those back to a folder above.
func (f *Files) addStored(path string, above []fs.FileInfo) (bool, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return false, err
	case info.Mode().IsRegular():
		f.files = append(f.files, file{name: path})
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

func (f *Files) addStream(ctx context.Context, name string, stream io.Reader) error {
	spool := &pipeline.Spool{}
	size, err := io.Copy(spool, pipeline.Interruptible(ctx, stream))
	f.files = append(f.files, file{name, spool})
	f.Size += size
	return withLocation(name, err)
}

// Len returns the number of files.
func (f *Files) Len() int { return len(f.files) }

// Inputs opens the files one at a time, and yields their [Messages].
func (f *Files) Inputs() record.Inputs { return each(f.Members(), unpack.Joined) }

// Members is Inputs, except that it leaves joined XML files as one, for a [Splitter].
func (f *Files) Members() record.Inputs {
	return pipeline.InterruptibleInputs(f.ctx, each(pipeline.InterruptibleInputs(f.ctx, f.open), unpack.Members))
}

func (f *Files) open(yield func(record.Input, error) bool) {
	for _, file := range f.files {
		if !file.open(record.Input{Name: file.name, Encoding: f.Encoding, Inspect: f.Inspect}, yield) {
			return
		}
	}
}

func (f file) open(input record.Input, yield func(record.Input, error) bool) bool {
	if f.spool != nil {
		input.Body, input.Size = f.spool.Body()
		return yield(input, nil)
	}
	opened, err := os.Open(f.name)
	if err != nil {
		return yield(input, err)
	}
	defer opened.Close()
	input.Body, input.IsFile = opened, true
	input.Size, err = opened.Seek(0, io.SeekEnd)
	return yield(input, err)
}

// Close frees the copies of streams.
func (f *Files) Close() {
	for _, file := range f.files {
		if file.spool != nil {
			file.spool.Close()
		}
	}
}

// Messages returns the messages in one file or request body. All input passes through it, from any source.
// Each member of a zip, gzip or tar archive is a message named archive!member, and so is each of several XML files that were joined.
func Messages(input record.Input) record.Inputs { return each(unpack.Members(input), unpack.Joined) }

// each replaces every input that is fit to read with its parts.
func each(inputs record.Inputs, parts func(record.Input) record.Inputs) record.Inputs {
	return func(yield func(record.Input, error) bool) {
		for input, err := range inputs {
			if err != nil || input.Problem != nil {
				if !yield(input, err) {
					return
				}
				continue
			}
			for part, err := range parts(input) {
				if !yield(part, err) {
					return
				}
			}
		}
	}
}

// Bytes is Messages for a file that is in memory.
func Bytes(name string, content []byte) record.Inputs {
	return Messages(record.Input{Name: name, Body: bytes.NewReader(content), Size: int64(len(content))})
}
