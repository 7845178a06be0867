package record_test

import (
	"fmt"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

func ExampleArrival_Identity() {
	m := &metadata.Mapping{Name: "orders"}
	arrival := func(number, content string) *record.Arrival {
		return &record.Arrival{Document: record.Document{Mapping: m}, Key: []string{number}, Content: record.Sum([]byte(content))}
	}
	first := arrival("4711", "ten pumps")
	fmt.Println("a new version:", arrival("4711", "nine pumps").Identity() == first.Identity())
	fmt.Println("another order:", arrival("4712", "ten pumps").Identity() == first.Identity())
	// Output:
	// a new version: true
	// another order: false
}
