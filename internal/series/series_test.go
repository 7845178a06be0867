package series_test

import (
	"errors"
	"slices"
	"testing"

	"example.com/idocdb/internal/series"
)

func TestTheFirstErrorEndsASeries(t *testing.T) {
	t.Parallel()
	ofRun, ofVisit := errors.New("run"), errors.New("visit")
	for name, c := range map[string]struct {
		runErr, want error
		refused      int
		visited      []int
	}{
		"no error":    {visited: []int{1, 2, 3}},
		"run fails":   {runErr: ofRun, want: ofRun, visited: []int{1, 2, 3}},
		"visit fails": {runErr: ofRun, want: ofVisit, refused: 2, visited: []int{1, 2}},
	} {
		numbers := series.Of(func(emit func(int) error) error {
			for n := 1; n <= 3; n++ { // it goes on after the loop has ended, which must do no harm
				if err := emit(n); (err != nil) != (c.refused != 0 && n >= c.refused) {
					t.Errorf("%s: emit(%d) = %v", name, n, err)
				}
			}
			return c.runErr
		})
		var visited []int
		err := series.Each(numbers, func(n int) error {
			if visited = append(visited, n); n == c.refused {
				return ofVisit
			}
			return nil
		})
		if !errors.Is(err, c.want) || !slices.Equal(visited, c.visited) {
			t.Errorf("%s: visited %v with %v, want %v with %v", name, visited, err, c.visited, c.want)
		}
	}
}
