package pipeline

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"example.com/idocdb/record"
)

// spoolInMemory is how much a Spool holds before it moves to a file. The service has hundreds, outside its memory budget.
const spoolInMemory = 256 << 10

// Spool keeps a stream so that it can be read more than once. A large one goes
// to a temporary file without a name, which not even a crash leaves behind.
// The zero Spool is empty.
type Spool struct {
	memory []byte
	file   *os.File
	size   int64
}

// Write implements io.Writer.
func (s *Spool) Write(p []byte) (n int, err error) {
	s.size += int64(len(p))
	if s.size <= spoolInMemory {
		s.memory = append(s.memory, p...)
		return len(p), nil
	}
	if s.file == nil {
		err = s.moveToFile()
	}
	if err == nil {
		n, err = s.file.Write(p)
	}
	if err != nil {
		err = fmt.Errorf("keeping a temporary copy (TMPDIR says where): %w", err)
	}
	return n, err
}

func (s *Spool) moveToFile() (err error) {
	if s.file, err = os.CreateTemp("", "idocdb"); err != nil {
		return err
	}
	if err := os.Remove(s.file.Name()); err != nil {
		return err
	}
	_, err = s.file.Write(s.memory)
	s.memory = nil
	return err
}

// Reader reads what was written so far.
func (s *Spool) Reader() *io.SectionReader {
	if s.file != nil {
		return io.NewSectionReader(s.file, 0, s.size)
	}
	return io.NewSectionReader(bytes.NewReader(s.memory), 0, s.size)
}

// Input returns what was written as the bytes of a message.
func (s *Spool) Input(m *record.Message) record.Input {
	return record.Input{Name: m.Name, Body: s.Reader(), Size: s.size, Encoding: m.Encoding}
}

// Close frees the file, if there is one.
func (s *Spool) Close() { _ = s.file.Close() }
