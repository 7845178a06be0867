package codec

import (
	"errors"
	"slices"
	"strings"

	"example.com/idocdb/internal/xmlscan"
)

// A sizeNode sums up the elements at one path of a message.
type sizeNode struct {
	local          string
	children       []*sizeNode
	total, largest int64 // in bytes
	repeats        bool
	occurrences    int
	seenIn         int // the last occurrence of the parent that had one
}

// EntryPaths returns the paths of the repeating elements that make up most of an XML message, such as the entries of
// a statement. As documents, they would keep the message within the limits. It returns none if the message is not well-formed.
func (m *Message) EntryPaths() ([]string, error) {
	scanner, top := xmlscan.New(m.decoded()), &sizeNode{}
	top.read(scanner, new(0))
	if _, isMalformed := errors.AsType[*xmlscan.Error](scanner.Err()); isMalformed {
		return nil, nil
	}
	return top.entries(""), scanner.Err()
}

// read adds the children of the open element to n's. Nodes counts those of all paths.
func (n *sizeNode) read(scanner *xmlscan.Scanner, nodes *int) {
	const maxNames = 100 // among the children of one element
	n.occurrences++
	for t := range scanner.Children() {
		local, start := localName(t.Name), t.Offset
		i := slices.IndexFunc(n.children, func(child *sizeNode) bool { return child.local == local })
		if i < 0 {
			if *nodes++; len(n.children) == maxNames || *nodes >= maxNames*maxNames {
				continue
			}
			i, n.children = len(n.children), append(n.children, &sizeNode{local: strings.Clone(local)})
		}
		child := n.children[i]
		child.repeats, child.seenIn = child.repeats || child.seenIn == n.occurrences, n.occurrences
		child.read(scanner, nodes)
		size := scanner.Offset() - start
		child.total, child.largest = child.total+size, max(child.largest, size)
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
