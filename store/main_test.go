package store_test

import (
	"testing"

	"example.com/idocdb/internal/pgtest"
)

// The tests of this package's methods lie beside their SQL, in internal/pg.
func TestMain(m *testing.M) { pgtest.Main(m) }
