// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a file that is being written under a hidden name.
type File struct {
	buffer    *bufio.Writer
	temporary *os.File
	path      string
}

// Create starts a file that will be at path. If a file is already there, the new
// one gets its permissions, and a symbolic link stays a link.
func Create(path string) (*File, error) {
	mode := fs.FileMode(0o666)
	info, err := os.Stat(path)
	exists := err == nil
	if exists {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
		mode = info.Mode().Perm()
	}
	hidden := filepath.Join(filepath.Dir(path), ".idocdb-"+rand.Text())
	temporary, err := os.OpenFile(hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	f := &File{bufio.NewWriterSize(temporary, 16<<10), temporary, path}
	if err != nil {
		return nil, f.withPath(err)
	}
	if exists {
		_ = temporary.Chmod(mode) // the umask may have removed some bits; not every file system can change them
	}
	return f, nil
}

// Write implements io.Writer. After an error, the file cannot be committed.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.buffer.Write(p)
	return n, f.withPath(err)
}

// Commit gives the file its name, and replaces any file of that name.
func (f *File) Commit() error {
	defer f.Discard()
	if err := cmp.Or(f.buffer.Flush(), f.temporary.Close()); err != nil {
		return f.withPath(err)
	}
	return os.Rename(f.temporary.Name(), f.path)
}

// Sync makes a file, or the new names in a folder, survive a power cut.
func Sync(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}

// Discard removes the file, unless it was committed.
func (f *File) Discard() {
	_ = f.temporary.Close()
	_ = os.Remove(f.temporary.Name())
}

// withPath replaces the temporary name in an error with the final path.
func (f *File) withPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "write", Path: f.path, Err: failure.Err}
	}
	return err
}

// Write replaces the file at path with data.
func Write(path string, data []byte) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	_, _ = f.Write(data) // committing reports its error
	return f.Commit()
}
