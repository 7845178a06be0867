// Package unpack finds the messages in a file: the members of an archive, XML files that were joined, and the records of a pattern.
package unpack

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// Members cuts each file in an archive, or any other input as it is. An archive is read to its
// end first, so one that is damaged or exceeds a limit is emitted whole, with a Problem.
// Reading any of them fails once ctx is done, so that a large one is not read to its end.
func Members(ctx context.Context, input record.Input, cut record.Cut, emit func(record.Input) error) error {
	untilDone := func(int) error { return ctx.Err() }
	input.Body = guarded{input.Body, untilDone}
	head := make([]byte, min(input.Size, headSize))
	_, err := io.ReadFull(input.Reader(), head)
	if err != nil {
		return fmt.Errorf("%s: %w", input.Name, err)
	}
	if kindOf(head) == plain {
		return cut(input, emit)
	}
	if input.Problem, err = check(input); err != nil {
		return err
	} else if input.Problem != nil {
		return emit(input)
	}
	w := walker{input: input, visit: func(name string, content io.Reader) error {
		var spool pipeline.Spool
		defer spool.Close()
		if _, err := io.Copy(&spool, content); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		member := record.Input{Name: name, Encoding: input.Encoding, ReceivedAt: input.ReceivedAt, Inspect: input.Inspect}
		member.Body, member.Size = guarded{spool.Reader(), untilDone}, spool.Reader().Size()
		return cut(member, emit)
	}}
	return w.walk()
}

// check returns why an archive cannot be loaded. The error is for a fault of this machine, and not of the archive.
func check(input record.Input) (*record.Problem, error) {
	files := 0
	w := walker{input: input, visit: func(_ string, content io.Reader) error {
		files++
		_, err := io.Copy(io.Discard, content)
		return err
	}}
	err := w.walk()
	if _, isDiskError := errors.AsType[*fs.PathError](err); isDiskError || w.readErr != nil {
		return nil, fmt.Errorf("%s: %w", input.Name, cmp.Or(w.readErr, err))
	}
	problem := &record.Problem{Reason: record.Malformed, Path: record.Excerpt(strings.TrimPrefix(w.current[len(input.Name):], "!"))}
	switch refused, isRefused := errors.AsType[refusal](err); {
	case isRefused:
		problem.Cause = string(refused)
	case err != nil:
		problem.Cause = fmt.Sprintf("the archive is damaged or incomplete (%v), so nothing in it was loaded; get it again", err)
	case files == 0:
		problem.Path, problem.Cause = "", "the archive holds no file, or only hidden ones"
	default:
		return nil, nil
	}
	return problem, nil
}

type kind int

const (
	plain kind = iota
	gzipped
	zipped
	tarred
)

const (
	headSize   = 512
	tarMagicAt = 257
)

func kindOf(head []byte) kind {
	has := func(at int, magic string) bool { return bytes.HasPrefix(head[min(at, len(head)):], []byte(magic)) }
	switch {
	case has(0, "\x1f\x8b"):
		return gzipped
	case has(0, "PK\x03\x04"), has(0, "PK\x05\x06"), has(0, "PK\x07\x08PK"), has(0, "PK00PK\x03\x04"): // the last two are from zip -s
		return zipped
	case has(tarMagicAt, "ustar\x00"), has(tarMagicAt, "ustar  \x00"):
		return tarred
	}
	return plain
}

// A walker goes through an archive, and the archives in it. It never uses a member's name as a path on the disk.
type walker struct {
	input   record.Input
	visit   func(name string, content io.Reader) error
	current string // the name of what is being read
	readErr error

	// The limits hold for the input with all the archives in it.
	members                   int
	read, inflated, extracted int64 // bytes that came out of the input, out of compression, and out of tar
}

func (w *walker) walk() error {
	return w.file(w.input.Name, io.NewSectionReader(w, 0, w.input.Size), 0)
}

// file reads a file that lies within depth archives.
func (w *walker) file(name string, r io.Reader, depth int) error {
	w.current = name
	content := bufio.NewReader(r)
	head, err := content.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch k := kindOf(head); {
	case k == plain:
		return w.visit(name, limited(content, w.input.MaxMemberSize))
	case depth == maxDepth:
		return errTooDeep
	case k == gzipped:
		return w.gzip(name, content, depth+1)
	case k == tarred:
		return w.tar(name, content, depth+1)
	case depth == 0:
		return w.zip(name, w, w.input.Size, 1)
	}
	var spool pipeline.Spool // a zip is read from its end
	defer spool.Close()
	if _, err := io.Copy(&spool, limited(content, w.input.MaxMemberSize)); err != nil {
		return err
	}
	body := spool.Reader()
	return w.zip(name, body, body.Size(), depth+1)
}

func (w *walker) gzip(name string, r *bufio.Reader, depth int) error {
	inflated, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	storedName := gzipName(inflated.Name)
	content := bufio.NewReader(w.counted(paddedGzip{inflated, r}, &w.inflated))
	head, err := content.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if kindOf(head) == tarred {
		return w.tar(name, content, depth)
	}
	inner := name[strings.LastIndexAny(name, "/!")+1:]
	if strings.EqualFold(path.Ext(inner), ".gz") {
		inner = inner[:len(inner)-len(".gz")]
	}
	return w.file(name+"!"+cmp.Or(storedName, inner), content, depth)
}

// paddedGzip reads gzip streams that follow each other. Like gunzip, it allows zeros after the last, which fill a block.
type paddedGzip struct {
	stream *gzip.Reader
	source *bufio.Reader
}

func (g paddedGzip) Read(p []byte) (int, error) {
	for {
		g.stream.Multistream(false)
		n, err := g.stream.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		} else if n > 0 {
			return n, nil
		}
		if next, _ := g.source.Peek(1); len(next) == 1 && next[0] == 0 {
			_, err := io.Copy(onlyZeros{}, g.source)
			return 0, cmp.Or(err, io.EOF)
		}
		if err := g.stream.Reset(g.source); err != nil {
			return 0, err
		}
	}
}

func (w *walker) tar(name string, r io.Reader, depth int) error {
	var read int64
	members := tar.NewReader(watched{r, func(n int) error { read += int64(n); return nil }})
	for {
		w.current = name
		before := read
		header, err := members.Next()
		switch {
		case errors.Is(err, io.EOF) && read-before < headSize: // it ends after a member, without the blocks of zeros
			return io.ErrUnexpectedEOF
		case errors.Is(err, io.EOF):
			_, err := io.Copy(onlyZeros{}, r) // this also makes gzip compare its checksum
			return err
		case err != nil:
			return err
		}
		content := w.counted(members, &w.extracted) // a sparse member is larger than its archive
		if err = w.countMember(); err == nil && isWanted(header.Name) && (header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse) {
			err = w.file(name+"!"+decodeName(header.Name, charmap.ISO8859_1), content, depth)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, content)
		}
		if err != nil {
			return err
		}
	}
}

type onlyZeros struct{}

func (onlyZeros) Write(p []byte) (int, error) {
	if len(bytes.Trim(p, "\x00")) > 0 {
		return 0, refusal("there is more after the end of the archive; if archives were joined, load each by itself")
	}
	return len(p), nil
}

func (w *walker) zip(name string, body io.ReaderAt, size int64, depth int) error {
	read, isListed := 0, false // the limit holds until the list of members is complete
	archive, err := zip.NewReader(guarded{body, func(n int) error {
		if read += n; read > maxDirectory && !isListed {
			return errTooMany
		}
		return nil
	}}, size)
	if err != nil {
		return err
	}
	isListed = true
	return slice.Each(archive.File, func(member *zip.File) error {
		// IsRegular would leave out a member that zip read from a pipe.
		own, isFile := zipName(member), member.Mode()&(fs.ModeDir|fs.ModeSymlink) == 0
		if err := w.countMember(); err != nil || !isFile || !isWanted(own) {
			return err
		}
		return w.zipMember(name+"!"+own, member, depth)
	})
}

func (w *walker) zipMember(name string, member *zip.File, depth int) error {
	const isEncrypted = 1
	if w.current = name; member.Flags&isEncrypted != 0 {
		return refusal("the archive is encrypted; unpack it with its password, and load the files")
	}
	content, err := member.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return refusal("it is not compressed with deflate, the usual method of zip; unpack the archive, and load the files")
	} else if err != nil {
		return err
	}
	defer content.Close()
	return w.file(name, w.counted(content, &w.inflated), depth)
}

// isWanted is false for a folder, for what is hidden or in a hidden folder, and for what macOS adds.
func isWanted(name string) bool {
	name = strings.ReplaceAll(name, `\`, "/")
	for part := range strings.SplitSeq(name, "/") {
		if part == "__MACOSX" || strings.HasPrefix(part, ".") && part != "." && part != ".." {
			return false
		}
	}
	return !strings.HasSuffix(name, "/")
}

// decodeName reads a member's name as UTF-8 if it is that, since most programs write their system's bytes whatever the format says.
func decodeName(raw string, otherwise *charmap.Charmap) string {
	if !utf8.ValidString(raw) {
		raw, _ = otherwise.NewDecoder().String(raw) // it has every byte
	}
	return raw
}

// gzipName corrects a name that package gzip has read as Latin-1.
func gzipName(name string) string {
	raw, _ := charmap.ISO8859_1.NewEncoder().String(name)
	return decodeName(raw, charmap.ISO8859_1)
}

// zipName prefers the Unicode path, which programs on Windows add beside a name in the local code page.
func zipName(member *zip.File) string {
	const unicodePath, version = 0x7075, 1
	order := binary.LittleEndian
	start := order.AppendUint32([]byte{version}, crc32.ChecksumIEEE([]byte(member.Name))) // a member that was renamed has another
	for extra := member.Extra; len(extra) >= 4; {
		end := min(4+int(order.Uint16(extra[2:])), len(extra))
		if name, ok := strings.CutPrefix(string(extra[4:end]), string(start)); ok && name != "" && order.Uint16(extra) == unicodePath {
			return decodeName(name, charmap.CodePage437)
		}
		extra = extra[end:]
	}
	return decodeName(member.Name, charmap.CodePage437)
}
