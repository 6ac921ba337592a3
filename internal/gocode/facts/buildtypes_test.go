package facts

import (
	"os"
	"path/filepath"
	"testing"
)

func TestANameOrABuildLineKeepsAFileToSomeBuilds(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		want   bool
	}{
		"stat_linux.go": {"package p\n", true},
		"word_arm64.go": {"package p\n", true},
		"other.go":      {"// A licence.\n\n//go:build !windows\n\npackage p\n", true},
		"older.go":      {"// +build unix\n\npackage p\n", true},
		"user_name.go":  {"// Package p has no go:build line.\npackage p\n", false},
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(c.source), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := isForSomeBuilds(path); got != c.want {
			t.Errorf("%s: got %t, want %t", name, got, c.want)
		}
	}
}

func TestAnotherPackagesConstantIsTrustedOnlyAsALiteralOfEveryBuild(t *testing.T) {
	const source = "package p\n\nconst (\n\tWord = `\\w` + \"+\"\n\tPath = Word + separator\n)\n"
	for _, c := range []struct {
		file, name string
		want       bool
	}{{"p.go", "Word", true}, {"p.go", "Path", false}, {"p.go", "Absent", false}, {"p_linux.go", "Word", false}} {
		path := filepath.Join(t.TempDir(), c.file)
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := isLiteralEverywhere(path, c.name); got != c.want {
			t.Errorf("%s in %s: got %v", c.name, c.file, got)
		}
	}
}
