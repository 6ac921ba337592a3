//go:build postgres

package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Place returns the URL of a new schema, which it drops after the test.
func Place(t testing.TB) string {
	t.Helper()
	server, err := url.Parse(os.Getenv("WHET_TEST_POSTGRES"))
	if err != nil || server.Scheme == "" {
		t.Fatal("set WHET_TEST_POSTGRES to the URL of a database for tests")
	}
	schema, address := "test_"+strings.ToLower(rand.Text()), server.String()
	run := func(statement string) {
		ctx := context.WithoutCancel(t.Context())
		conn, err := pgx.Connect(ctx, address)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close(ctx)
		if _, err := conn.Exec(ctx, statement); err != nil {
			t.Fatal(err)
		}
	}
	run("CREATE SCHEMA " + schema)
	t.Cleanup(func() { run("DROP SCHEMA " + schema + " CASCADE") })
	query := server.Query()
	query.Set("search_path", schema)
	server.RawQuery = query.Encode()
	return server.String()
}
