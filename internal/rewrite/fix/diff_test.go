package fix

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/workspace"
)

func TestGitAppliesAnyPatch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	text := func(lineEnd string) []byte {
		lines := make([]string, 1+r.IntN(30))
		for i := range lines {
			lines[i] = []string{"", "}", "\tx++", "-- a", "é"}[r.IntN(5)]
		}
		return []byte("package p" + lineEnd + strings.Join(lines, lineEnd))
	}
	root := t.TempDir()
	for i := range 40 {
		lineEnd := []string{"\n", "\r\n"}[i%2]
		change := workspace.Change{File: filepath.Join(root, []string{"a.go", "a b.go", "é.go"}[i%3]), Old: text(lineEnd), New: text(lineEnd)}
		if err := os.WriteFile(change.File, change.Old, 0o600); err != nil {
			t.Fatal(err)
		}
		diff, err := UnifiedDiff(root, []workspace.Change{change})
		if err != nil {
			t.Fatal(err)
		}
		apply := exec.Command("git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
		apply.Dir, apply.Stdin = root, strings.NewReader(diff)
		out, err := apply.CombinedOutput()
		if got, _ := os.ReadFile(change.File); err != nil || string(got) != string(change.New) {
			t.Fatalf("git apply: %v %s\ngot  %q\nwant %q\n%s", err, out, got, change.New, diff)
		}
	}
}

func TestLinesMapBackToTheOriginal(t *testing.T) {
	before, now := "a\nb\nc\nd\ne\n", "new\nnew\na\nB1\nB2\nc\ne\n"
	for line, want := range map[int]int{1: 1, 3: 1, 4: 2, 5: 2, 6: 3, 7: 5} {
		if got := lineMap(before, now)(line); got != want {
			t.Errorf("line %d maps to %d, want %d", line, got, want)
		}
	}
}
