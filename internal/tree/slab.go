package tree

// A Slab hands out slices from large blocks, since a tree has very many small parts. The zero value is ready to use.
type Slab[T any] struct {
	block []T // its length is what has been taken
}

// Reserve makes sure that n values can be taken without another block.
func (s *Slab[T]) Reserve(n int) {
	if cap(s.block)-len(s.block) < n {
		s.block = make([]T, 0, max(n, 2*cap(s.block)))
	}
}

// Take returns n values, whose content is undefined after a Reset.
func (s *Slab[T]) Take(n int) []T {
	s.Reserve(n)
	from := len(s.block)
	s.block = s.block[:from+n]
	return s.block[from : from+n : from+n]
}

// Reset takes back all that was handed out.
func (s *Slab[T]) Reset() { s.block = s.block[:0] }

// An Arena is the memory of trees. Reset makes them invalid, since their memory is used again.
type Arena struct {
	Nodes Slab[Node]
	Links Slab[*Node]
}

// Reset takes back the memory of all trees.
func (a *Arena) Reset() {
	a.Nodes.Reset()
	a.Links.Reset()
}
