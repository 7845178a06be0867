package pgtest

import "context"

// ExampleURL is [URL] for an Example, which has no testing.TB. It panics if it
// cannot get a database, and the Example must call drop.
func ExampleURL() (url string, drop func()) {
	must := func(err error) {
		if err != nil {
			panic("pgtest: " + err.Error())
		}
	}
	ctx := context.Background()
	s, err := sharedServer(ctx)
	must(err)
	name, err := s.createDatabase(ctx)
	must(err)
	return withDatabase(s.url, name), func() { must(s.dropDatabase(ctx, name)) }
}
