package codec

import "slices"

// counter finds the most frequent value. It counts only the first eight distinct values.
type counter[T comparable] struct {
	values [8]T
	counts [8]int
}

func (c *counter[T]) add(value T) {
	for i := range c.counts {
		if c.counts[i] == 0 {
			c.values[i] = value
		} else if c.values[i] != value {
			continue
		}
		c.counts[i]++
		return
	}
}

// mostFrequent returns the earliest of the most frequent values, or fallback if none was added.
func (c *counter[T]) mostFrequent(fallback T) T {
	if most := slices.Max(c.counts[:]); most > 0 {
		return c.values[slices.Index(c.counts[:], most)]
	}
	return fallback
}
