// Package series connects iterators that can fail with ordinary code that returns errors.
package series

import (
	"errors"
	"iter"
)

var errEnded = errors.New("the loop over the series has ended")

// Of yields what run emits, and then run's error if it has one. Emit fails once the loop has ended; run should then return.
func Of[T any](run func(emit func(T) error) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var ended error
		err := run(func(item T) error {
			if ended == nil && !yield(item, nil) {
				ended = errEnded
			}
			return ended
		})
		if err != nil && ended == nil {
			yield(*new(T), err)
		}
	}
}

// Each visits the items, and returns the first error of either.
func Each[T any](items iter.Seq2[T, error], visit func(T) error) error {
	for item, err := range items {
		if err == nil {
			err = visit(item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
