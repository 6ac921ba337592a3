package rules_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A build line cannot lower a fixture's version below 1.21, so the variants for
// older go lines have a source of their own.
func TestVariantsForOldGoLinesKeepBehaviour(t *testing.T) {
	root, source := t.TempDir(), readFile(t, "testdata/go1.17.txt")
	newFolder(t, filepath.Join(root, "before"), "1.17", map[string]string{"p.go": source})
	after := newFolder(t, filepath.Join(root, "after"), "1.17", map[string]string{"p.go": source})
	after.rewrite(t, strategy{})
	got := after.read(t, "p.go")
	for _, want := range []string{"copy(head[i+1:], head[i:])", "[]int{ids[0]}", "sort.Ints(ids)", "words[i] > words[j]", "equalIntSlices(a, b)", "for i := range ns", "out[k] = v"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
	var pairs strings.Builder
	for _, fn := range exportedFunction.FindAllStringSubmatch(source, -1) {
		fmt.Fprintf(&pairs, "{%q, before.%[1]s, after.%[1]s},\n", fn[1])
	}
	newFolder(t, root, fixtureGoLine, map[string]string{
		"go.mod":   "module fixtures\n\ngo " + fixtureGoLine + "\n",
		"main.go":  readFile(t, "testdata/driver/main.go"),
		"pairs.go": "package main\nimport before \"fixtures/before\"\nimport after \"fixtures/after\"\nvar pairs = []pair{\n" + pairs.String() + "}\n",
	})
	run := exec.CommandContext(t.Context(), "go", "run", "-trimpath", ".")
	run.Dir, run.Env = root, append(os.Environ(), "GOWORK=off", "GOFLAGS=")
	if out, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
