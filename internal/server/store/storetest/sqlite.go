//go:build !postgres

package storetest

import (
	"path/filepath"
	"testing"
)

// Place returns what to open.
func Place(t testing.TB) string { return filepath.Join(t.TempDir(), "a folder?#%") }
