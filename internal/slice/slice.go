// Package slice has what the standard library's slices lacks. No function changes its argument.
package slice

import (
	"slices"
	"sort"
)

// Map returns a value for each item. The result is never nil.
func Map[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// Filter returns the items that pass a test.
func Filter[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

// Find returns the first item that passes a test, or else the zero value.
func Find[T any](items []T, test func(T) bool) (found T) {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i]
	}
	return found
}

// Each visits the items, and ends at the first error.
func Each[T any](items []T, visit func(T) error) error {
	for _, item := range items {
		if err := visit(item); err != nil {
			return err
		}
	}
	return nil
}

// LongestSorted returns the indexes of a longest series of ranks that never decrease, from the last to the first.
// It leaves out negative ranks.
func LongestSorted(ranks []int) (indexes []int) {
	ends := append(make([]int, 0, len(ranks)+1), -1) // ends[n] ends the best series of n
	before := make([]int, len(ranks))
	for i, rank := range ranks {
		if rank < 0 {
			continue
		}
		n := sort.Search(len(ends)-1, func(n int) bool { return ranks[ends[n+1]] > rank })
		if n+1 == len(ends) {
			ends = append(ends, 0)
		}
		before[i], ends[n+1] = ends[n], i
	}
	for i := ends[len(ends)-1]; i >= 0; i = before[i] {
		indexes = append(indexes, i)
	}
	return indexes
}
