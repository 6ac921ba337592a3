package bench

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
)

const printer = `package main

import "os"

func main() {
	print(os.Getpid())
	dir, _ := os.Getwd()
	self, _ := os.Executable()
	os.Stdout.WriteString(dir + self)
	os.WriteFile("out.txt", []byte(%q), 0o666)
}
`

func TestSameOutputFailsOnlyAHeadThatDiffersWhereTheOriginalIsSteady(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a command several times")
	}
	dir := t.TempDir()
	t.Setenv("GOWORK", "off")
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/m\n\ngo 1.25\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "main.go"), fmt.Appendf(nil, printer, "old"), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	ws, err := workspace.Open(t.Context(), dir, workspace.BuildFlags{})
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	base, err := Open(t.Context(), ws.Head, nil, Options{Exec: ".", SameOutput: true, Timeout: time.Minute, Status: func(string, ...any) {}})
	if err != nil {
		t.Fatal(err)
	}
	compare := func(written string) (*Suite, error) {
		head := base.Edited(ws.Head.Edit(filepath.Join(ws.Head.Dir(), "main.go"), fmt.Appendf(nil, printer+"// edited\n", written)))
		_, err := head.Compare(t.Context(), base, base.Benchmarks[0], func(Outcome) bool { return true })
		return head, err
	}

	if _, err := compare("old"); err != nil {
		t.Errorf("the same behaviour: %v", err)
	}
	if notes := fmt.Sprint(base.Notes()); base.SteadyOutput() || !strings.Contains(notes, "from run to run in its standard error,") {
		t.Errorf("the notes are %s", notes)
	}
	head, err := compare("new")
	if failure, ok := errors.AsType[*Failure](err); !ok || failure.Suite != head || !strings.HasSuffix(err.Error(), "in its file out.txt") {
		t.Errorf("another file: got %v", err)
	}
}
