package codec

import (
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/xmlscan"
)

// A sizeNode sums up the elements at one path of a message.
type sizeNode struct {
	local          string
	children       []*sizeNode
	total, largest int64 // in bytes
	repeats        bool
	start          int64 // of the open one
	seenIn         int64 // the start of the parent that last had one, plus 1
}

// EntryPaths returns the paths of the repeating elements that make up most of an XML message, such as the entries of
// a statement. As documents, they would keep the message within the limits. It returns none if the message is not well-formed.
func (m *Message) EntryPaths() ([]string, error) {
	const maxNames = 100 // among the children of one element
	head, err := prefix(m.Reader())
	if err != nil {
		return nil, err
	}
	encoding, _ := charset.Of(head, m.input.Encoding) // Open has checked it
	scanner := xmlscan.New(encoding.NewReader(m.Reader()))
	top := &sizeNode{}
	open := []*sizeNode{top}
	for nodes := 0; ; {
		t, err := scanner.Next()
		if _, isMalformed := errors.AsType[*xmlscan.Error](err); isMalformed {
			return nil, nil
		} else if errors.Is(err, io.EOF) {
			return top.entries(""), nil
		} else if err != nil {
			return nil, err
		}
		switch parent := open[len(open)-1]; t.Kind {
		case xmlscan.Start:
			local := localName(t.Name)
			i := slices.IndexFunc(parent.children, func(n *sizeNode) bool { return n.local == local })
			n := &sizeNode{}
			if i >= 0 {
				n = parent.children[i]
			} else if nodes++; len(parent.children) < maxNames && nodes < maxNames*maxNames {
				n.local, parent.children = strings.Clone(local), append(parent.children, n)
			}
			n.repeats = n.repeats || n.seenIn == parent.start+1
			n.start, n.seenIn = t.Offset, parent.start+1
			open = append(open, n)
		case xmlscan.End:
			size := t.Offset + int64(len(t.Raw)) - parent.start
			parent.total += size
			parent.largest = max(parent.largest, size)
			open = open[:len(open)-1]
		}
	}
}

// entries returns the outermost repeating elements below n that are each small, but large together.
// A large element is taken only if it has no such elements in it.
func (n *sizeNode) entries(path string) (paths []string) {
	const small = 1 << 20
	for _, child := range n.children {
		if child.total < small {
			continue
		}
		own := path + "/" + child.local
		below := child.entries(own)
		if child.repeats && (child.largest <= small || child.largest <= MaxDocument && below == nil) {
			below = []string{own}
		}
		paths = append(paths, below...)
	}
	return paths
}
