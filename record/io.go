package record

import (
	"io"
	"iter"
	"time"
)

// Input is the bytes of one message.
type Input struct {
	Name     string
	Body     io.ReaderAt
	Size     int64
	Encoding string // if set, overrides what the message declares
	Line     int    // how many lines of its file precede it
	// IsFile says that Name is the path of a file on this machine. Only then may a schema import the files around it.
	IsFile bool
	// MaxMemberSize limits each file in it, if it is an archive. 0 means no limit.
	MaxMemberSize int64
	// Problem, if set, rejects it whole. It is for an archive that cannot be unpacked.
	Problem *Problem
	// ReceivedAt is set for a message that is tried again: it is when it first arrived.
	ReceivedAt time.Time
	// IsRecord says that it was cut out of a stream by a pattern, so that no mapping cuts it again.
	IsRecord bool
	// Inspect watches a mapping cut it into text records.
	Inspect Inspector
}

// Reader reads the body from its start.
func (in Input) Reader() *io.SectionReader { return io.NewSectionReader(in.Body, 0, in.Size) }

// Inspector sees what enters and leaves the record splitter. Each function may be nil.
type Inspector struct {
	Line, Record func(file string, line int, text string)
	// Warning says why a pattern seems to be wrong for a file.
	Warning func(file string, line int, text string)
}

// Inputs is a series of messages that can be iterated more than once.
// A Body may be closed as soon as the next Input is asked for.
type Inputs = iter.Seq2[Input, error]

// A Cut emits the messages in one file.
type Cut func(file Input, emit func(Input) error) error

// A Destination is where messages are written to. It starts one; the one before it has been committed or discarded.
type Destination func(*Message) (Output, error)

// Output is one message that is being written.
type Output interface {
	io.Writer
	// Commit says that the message is complete.
	Commit() error
	// Discard removes what it can of a message that was not committed.
	Discard()
}
