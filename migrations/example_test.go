package migrations_test

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/migrations"
)

func ExampleUp() {
	ctx := context.Background()
	url, drop := pgtest.ExampleURL() // any empty database
	defer drop()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		panic(err)
	}
	defer conn.Close(ctx)

	if err := migrations.Up(ctx, conn); err != nil {
		panic(err)
	}
	var version int
	err = conn.QueryRow(ctx, "select version from idocdb.format").Scan(&version)
	fmt.Println(version == migrations.Version, err)
	// Output: true <nil>
}
