package oldnew_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace/workspacetest"
	"github.com/whet/whet/internal/verify/oldnew"
)

func TestInitialisersThatHideTheirCallsTouchNothing(t *testing.T) {
	t.Setenv("GOWORK", "off")
	opts := oldnew.Options{Budget: time.Second / 2}
	t.Run("with the kernel's filter", func(t *testing.T) {
		if !gotest.CanConfine() {
			t.Skip("this system has none")
		}
		compareBesideAFile(t, "touch.txtar", oldnew.WithoutSandbox(opts), "same")
	})
	t.Run("by the walk alone", func(t *testing.T) {
		compareBesideAFile(t, "touch.txtar", oldnew.Unconfined(opts), "not compared: with the initialisers of its package it can reach")
	})
}

// compareBesideAFile points a fixture at a file, and checks that it stays as it was.
func compareBesideAFile(t *testing.T, fixture string, opts oldnew.Options, outcome string) {
	dir := t.TempDir()
	workspacetest.WriteFiles(t, dir, map[string]string{"ledger": "balance"})
	ledger := filepath.Join(dir, "ledger")
	f := readFixture(t, fixture)
	for _, files := range f.versions {
		for name, text := range files {
			files[name] = strings.ReplaceAll(text, "LEDGER", filepath.ToSlash(ledger))
		}
	}
	for name, want := range f.wants {
		f.wants[name] = strings.ReplaceAll(want, "OUTCOME", outcome)
	}
	f.compare(t, opts)
	entries, _ := os.ReadDir(dir)
	if text, err := os.ReadFile(ledger); string(text) != "balance" || len(entries) != 1 {
		t.Errorf("the file holds %.20q (%v), and its folder has %v", text, err, entries)
	}
}
