package unpack

import (
	"errors"
	"fmt"
	"io"
)

const (
	maxDepth   = 4 // a tar.gz counts as one archive
	maxMembers = 200_000
	// maxDirectory bounds a zip's list of its members, which is held in memory.
	maxDirectory = 32 << 20
	// An archive may expand to freeBytes, and to maxRatio times its size beyond that. Padded flat files
	// reach about a quarter of that ratio, and a run of one byte reaches 1,000.
	freeBytes = 256 << 20
	maxRatio  = 500
)

// A refusal says why an archive that may be intact is not loaded, and what to do.
type refusal string

func (r refusal) Error() string { return string(r) }

const unpackFirst = "; unpack it, and load the files"

var (
	errTooDeep        = refusal(fmt.Sprintf("archives are nested more than %d deep", maxDepth) + unpackFirst)
	errTooMany        = refusal(fmt.Sprintf("the archive has more than %d members, or more than %d MiB of their names", maxMembers, maxDirectory>>20) + unpackFirst)
	errExpandsTooMuch = refusal(fmt.Sprintf("the archive expands to more than %d times its size; if you trust it, unpack it and load the files", maxRatio))
)

func (w *walker) countMember() error {
	if w.members++; w.members > maxMembers {
		return errTooMany
	}
	return nil
}

// counted adds what is read from r to total, and fails once that is too much. The limit grows
// with the part of the file that has been read, so that a refusal comes early.
func (w *walker) counted(r io.Reader, total *int64) io.Reader {
	return watched{r, func(n int) error {
		if *total += int64(n); *total > freeBytes+maxRatio*min(w.read, w.input.Size) {
			return errExpandsTooMuch
		}
		return nil
	}}
}

// limited fails after size bytes, unless size is 0.
func limited(r io.Reader, size int64) io.Reader {
	var read int64
	return watched{r, func(n int) error {
		if read += int64(n); size > 0 && read > size {
			return refusal(fmt.Sprintf("unpacked, it is larger than the limit of %d bytes; send smaller files, or have the operator raise --max-body", size))
		}
		return nil
	}}
}

// watched reports the size of each read to a function, which may end the reading.
type watched struct {
	io.Reader
	see func(n int) error
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if stop := w.see(n); stop != nil {
		return 0, stop
	}
	return n, err
}

// ReadAt reads the outermost archive. It keeps that one's error, which must not be taken for damage.
func (w *walker) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.input.Reader().ReadAt(p, offset)
	w.read += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		w.readErr = err
	}
	return n, err
}

// guarded is a body that first shows the size of each read to a function, which may refuse it.
type guarded struct {
	body  io.ReaderAt
	allow func(n int) error
}

func (g guarded) ReadAt(p []byte, offset int64) (int, error) {
	if err := g.allow(len(p)); err != nil {
		return 0, err
	}
	return g.body.ReadAt(p, offset)
}
