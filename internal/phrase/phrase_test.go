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

func ExampleCount() {
	fmt.Println(phrase.Count(1, "entry"), phrase.Count(2, "entry"), phrase.Count(2, "key"), phrase.Count(0, "row"))
	// Output: 1 entry 2 entries 2 keys 0 rows
}

func ExampleNearest() {
	for _, word := range []string{"Decimel", "int", "dat", "x", ""} {
		fmt.Printf("%q ", phrase.Nearest(word, []string{"date", "decimal", "integer"}))
	}
	// Output: "decimal" "integer" "date" "" ""
}
