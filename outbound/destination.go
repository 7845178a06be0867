package outbound

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Stream returns a destination that writes one message after another to w.
func Stream(w io.Writer) record.Destination {
	return func(*record.Message) (record.Output, error) { return stream{w}, nil }
}

type stream struct{ io.Writer }

func (stream) Commit() error { return nil }
func (stream) Discard()      {}

// JoinsMessages asks for a line end between two messages, where the last record of the first has none.
func (stream) JoinsMessages() {}

// Folder returns a destination that writes a file for each message, named by
// [FileName], into a folder that it creates. Each file is written atomically.
func Folder(path string) (record.Destination, error) {
	create := func(m *record.Message) (record.Output, error) {
		return atomicfile.Create(filepath.Join(path, FileName(m)))
	}
	return create, os.MkdirAll(path, 0o777)
}

// FileName returns a safe name for a message, such as 000012-orders.xml. The
// id keeps messages of one name apart, and an export from replacing its input.
func FileName(m *record.Message) string {
	name := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".-_", r) {
			return r
		}
		return '_'
	}, filepath.Base(m.Name)))
	const longest = 60 // characters of up to four bytes; file systems stop at 255
	name = name[max(0, len(name)-longest):]
	if m.ID == 0 {
		return strings.TrimLeft(string(name), ".-")
	}
	return fmt.Sprintf("%06d-%s", m.ID, string(name))
}

// Inputs returns what Export would write, as input for tuning or testing a mapping.
func Inputs(ctx context.Context, s *store.Store, sel store.Selection) record.Inputs {
	return series.Of(func(emit func(record.Input) error) error {
		create := func(m *record.Message) (record.Output, error) { return &yielded{message: m, yield: emit}, nil }
		_, err := Export(ctx, s, sel, create, Options{})
		return err
	})
}

// yielded is a message that is yielded once it is complete.
type yielded struct {
	pipeline.Spool
	message *record.Message
	yield   func(record.Input) error
}

func (y *yielded) Commit() error {
	defer y.Close()
	return y.yield(y.Input(y.message))
}

func (y *yielded) Discard() { y.Close() }
