package record

import (
	"io"
	"iter"
)

// Input is the bytes of one message.
type Input struct {
	Name     string
	Body     io.ReaderAt
	Size     int64
	Encoding string // if set, overrules what the message declares
	Line     int    // how many lines of its file precede it
}

// Inputs is a series of messages that can be gone through more than once.
// A Body may be closed as soon as the next Input is asked for.
type Inputs = iter.Seq2[Input, error]
