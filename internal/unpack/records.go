package unpack

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/split"
	"example.com/idocdb/record"
)

// Splitter cuts streams into records. A line that matches its pattern opens a
// record, other lines continue it, and text before the first match is a record of its own.
type Splitter struct{ Start *split.Pattern }

// Record is some lines of a stream, with their line ends.
type Record struct {
	// Text is in UTF-8 if the stream is, or if its encoding is known. Otherwise it is the bytes as they came.
	Text    string
	Line    int // the number of the first
	charset charset.Charset
}

// Bytes returns the record as it was in the stream.
func (r Record) Bytes() []byte {
	var raw bytes.Buffer
	w := r.charset.NewWriter(&raw)
	_, _ = io.WriteString(w, r.Text) // the reader has checked that it encodes
	_ = w.Close()
	return raw.Bytes()
}

// Each visits each record of a stream as soon as the next one starts. Of
// the input it takes the name, the encoding and the inspector.
func (s Splitter) Each(input record.Input, stream io.Reader, visit func(Record) error) error {
	buffered := bufio.NewReader(stream)
	bom, _ := buffered.Peek(len(charset.BOM)) // an error comes again on reading
	// An XML declaration applies only to its own record, so it is ignored here.
	encoding, err := charset.Of(string(bom), cmp.Or(input.Encoding, "UTF-8"))
	if err != nil {
		return err
	}
	for r, err := range split.Records(input.Name, encoding.NewReader(buffered), s.Start, split.Inspector(input.Inspect)) {
		if err != nil {
			return withLocation(input.Name, err)
		}
		if err := visit(Record{r.Text, r.Line, encoding}); err != nil {
			return err
		}
	}
	return nil
}

// withLocation puts the file, and the line if it is known, before an error.
func withLocation(file string, err error) error {
	if tooLarge, ok := errors.AsType[*split.TooLargeError](err); ok {
		file += fmt.Sprintf(":%d", tooLarge.Line)
	} else if loss, ok := errors.AsType[*charset.LossError](err); ok {
		file += fmt.Sprintf(":%d", loss.Line)
	}
	return fmt.Errorf("%s: %w", file, err)
}

// Messages is a [record.Cut] that makes a message of each record, as for XML files without declarations
// that were joined. Blank lines before the first go with it.
func (s Splitter) Messages(input record.Input, emit func(record.Input) error) error {
	message := func(r Record) error {
		raw := r.Bytes()
		return emit(record.Input{
			Name: input.Name, Body: bytes.NewReader(raw), Size: int64(len(raw)), Line: input.Line + r.Line - 1,
			Encoding: cmp.Or(r.charset.Name(), input.Encoding), IsRecord: true,
		})
	}
	blank, some := Record{Line: 1}, false
	err := s.Each(input, input.Reader(), func(r Record) error {
		if !some {
			r.Text, r.Line = blank.Text+r.Text, 1
			if some = strings.Trim(r.Text, charset.BOM+" \t\r\n") != ""; !some {
				blank = r
				return nil
			}
		}
		return message(r)
	})
	if err != nil || some {
		return err
	}
	return message(blank) // an empty file is rejected, as it is without a pattern
}
