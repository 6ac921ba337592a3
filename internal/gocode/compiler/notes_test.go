package compiler

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// compile builds a copy of testdata/shop, and returns its folder and that of the logs.
func compile(tb testing.TB, args ...string) (source, logs string) {
	tb.Helper()
	temp, err := filepath.EvalSymlinks(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	// The name needs escaping in a URI, and is not that of the package.
	source, logs = filepath.Join(temp, "50% café"), filepath.Join(temp, "logs")
	if err := os.CopyFS(source, os.DirFS("testdata/shop")); err != nil {
		tb.Fatal(err)
	}
	cmd := exec.CommandContext(tb.Context(), "go", slices.Concat([]string{"build", "-gcflags=-json=0," + logs}, args)...)
	cmd.Dir = source
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOFLAGS=-buildvcs=false")
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("go build: %v\n%s", err, out)
	}
	return source, logs
}

func mustRead(t *testing.T, dir string) *Notes {
	t.Helper()
	notes, err := Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	return notes
}

// describe writes notes as the comments in testdata do.
func describe(notes []Note) string {
	var parts []string
	for _, note := range notes {
		kind := map[Kind]string{Escape: "escape", Moved: "moved", BoundsCheck: "bounds"}[note.Kind]
		if note.Boxed {
			kind = "boxed"
		}
		if note.Subject != "" {
			kind += fmt.Sprintf(" %s: %s", note.Subject, note.Reason)
		}
		parts = append(parts, kind)
	}
	return strings.Join(parts, "; ")
}

// checkComments compares got with the trailing comment of each line of a fixture.
func checkComments(t *testing.T, file string, got func(line int) string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata/shop", file))
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(text), "\n") {
		_, want, _ := strings.Cut(line, " // ")
		if got := got(i + 1); got != want {
			t.Errorf("%s:%d:\n got: %s\nwant: %s", file, i+1, got, want)
		}
	}
}

func checkNotes(t *testing.T, notes *Notes, root string, files ...string) {
	t.Helper()
	for _, file := range files {
		checkComments(t, file, func(line int) string { return describe(notes.At(filepath.Join(root, file), line)) })
	}
}

func TestNotesAreInPlainWordsAtTheirOwnLine(t *testing.T) {
	source, logs := compile(t, "./...")
	checkNotes(t, mustRead(t, logs), source, "escapes.go", "boxing.go", "calls.go", "lib/lib.go")
}

func TestTrimmedPathsStartWithTheModule(t *testing.T) {
	// This package alone, as -trimpath rebuilds whatever is imported.
	_, logs := compile(t, "-trimpath", "./lib")
	got := describe(mustRead(t, logs).At("example.com/shop/lib/lib.go", 7))
	if want := "escape &Item{}: it is returned"; got != want {
		t.Errorf("notes = %q, want %q", got, want)
	}
}

func TestInlinedCodeHasNotesWithoutALogOfItsOwn(t *testing.T) {
	source, logs := compile(t, ".")
	got := describe(mustRead(t, logs).At(filepath.Join(source, "lib/lib.go"), 7))
	if want := "escape &Item{}: it is returned"; got != want {
		t.Errorf("notes = %q, want %q", got, want)
	}
}

func TestRefusalsToInlineAreInPlainWords(t *testing.T) {
	source, logs := compile(t, ".")
	notes := mustRead(t, logs)
	cost := regexp.MustCompile(`cost \d+`) // It varies with the version of Go.
	checkComments(t, "inlining.go", func(line int) string {
		if reason, ok := notes.NotInlined(filepath.Join(source, "inlining.go"), line); ok {
			return "not inlined: " + cost.ReplaceAllString(reason, "cost N")
		}
		return ""
	})
}

func TestNoLogsGiveNoNotes(t *testing.T) {
	dir := t.TempDir()
	for _, notes := range []*Notes{nil, mustRead(t, dir), mustRead(t, filepath.Join(dir, "missing"))} {
		if _, refused := notes.NotInlined("/src/a.go", 1); refused || notes.At("/src/a.go", 1) != nil {
			t.Errorf("%v has notes", notes)
		}
	}
}

func writeLog(t *testing.T, text string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestForeignLogIsAnErrorThatNamesIt(t *testing.T) {
	for text, want := range map[string]string{
		"[1, 2]":         "a.json: not a log of -gcflags=-json",
		`{"version": 1}`: "a.json: unknown log version 1",
	} {
		if _, err := Read(writeLog(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error for %s = %v, want one with %q", text, err, want)
		}
	}
}

const logHeader = `{"version":0,"file":"/src/a.go"}` + "\n"

func TestGarbledLineIsSkipped(t *testing.T) {
	const check = `{"range":{"start":{"line":7,"character":3}},"code":"isInBounds"}` + "\n"
	notes := mustRead(t, writeLog(t, logHeader+check[20:]+check))
	if got := describe(notes.At("/src/a.go", 7)); got != "bounds" {
		t.Errorf("notes = %q, want one bounds check", got)
	}
}
