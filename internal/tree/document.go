package tree

import "io"

// A Document is the body of an input that has been read already. It lets a tree pass through
// the public API of tune.Infer, which observes the tree as it is. It has no bytes.
type Document struct {
	IDocType string // empty for other documents
	Root     *Node
}

// ReadAt implements [io.ReaderAt].
func (Document) ReadAt([]byte, int64) (int, error) { return 0, io.EOF }
