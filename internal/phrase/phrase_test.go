package phrase_test

import (
	"fmt"

	"example.com/idocdb/internal/phrase"
)

func ExampleIDs() {
	fmt.Println(phrase.IDs([]int64{4, 7}, 2))
	fmt.Println(phrase.IDs([]int64{4, 7}, 14))
	// Output:
	// 4, 7
	// 4, 7 and 12 more
}

func ExampleEditDistance() {
	fmt.Println(phrase.EditDistance("decimel", "decimal"), phrase.EditDistance("colum", "column"), phrase.EditDistance("", "key"))
	// Output: 1 1 3
}
