package explain

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

func TestAHighShareOfTheCollectorGivesTheCommandThatTriesGOGC(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module m\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOWORK", "off")
	ws, err := workspace.Open(t.Context(), dir, workspace.BuildFlags{Tags: "a,b"})
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	tree := ws.Head.Edit(filepath.Join(ws.Head.Dir(), "p", "p_test.go"), []byte(`package p
		import "testing"
		func BenchmarkX(b *testing.B) { b.Run("it's (n=1)", func(*testing.B) {}) }`))
	opts := bench.Options{Bench: ".", Args: []string{"-test.v=false"}, Timeout: time.Minute, Status: func(string, ...any) {}}
	suite, err := bench.Open(t.Context(), tree, []string{"./..."}, opts)
	if err != nil {
		t.Fatal(err)
	}
	defer suite.Close()
	const selection = ` --tags=a,b --bench '^BenchmarkX$/^it'\''s_\(n=1\)$' ./p -- -test.v=false`
	for _, c := range []struct {
		gogc  string
		share float64
		want  string
	}{
		{"", 0.3, "whet bench --try GOGC=400" + selection},
		{"200", 0.3, "whet bench --try GOGC=800" + selection},
		{"off", 0.3, ""},
		{"", 0.1, ""},
	} {
		t.Setenv("GOGC", c.gogc)
		if got := (&Collector{Share: c.share}).TryCommand(suite.Selection(suite.Benchmarks[0])); got != c.want {
			t.Errorf("with GOGC=%s and a share of %v: got %q, want %q", c.gogc, c.share, got, c.want)
		}
	}
}
