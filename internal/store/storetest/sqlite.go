//go:build !postgres

// Package storetest gives tests an empty place for a store: a folder, or under
// the build tag "postgres" a database on the server at $WHET_TEST_POSTGRES.
package storetest

import (
	"path/filepath"
	"testing"
)

// Place returns what to open.
func Place(t testing.TB) string { return filepath.Join(t.TempDir(), "a folder?#%") }
