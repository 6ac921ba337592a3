package phrases

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var texts = flag.String("texts", "", "`folder` of .txt files (default: Newton's Opticks, which comes with Go)")

func writeTexts(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"harbour.txt": "The tide is out.\nGulls walk on the mud,\nand wait for the TIDE, the tide.\n",
		"hills.txt":   "No tides up here\nÉté in the hills",
		"notes.md":    "tide tables\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestCountsMatchingLinesInAnyCase(t *testing.T) {
	lib, err := Open(writeTexts(t))
	if err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]int{
		"tide":       3,
		"The Tide":   2,
		`tide\b`:     2,
		"^gulls":     1,
		"mud.$":      1,
		"mud|hills":  2,
		"ÉTÉ":        1,
		"lighthouse": 0,
	} {
		if got, err := lib.Count(query); got != want || err != nil {
			t.Errorf("Count(%q) = %d, %v; want %d", query, got, err, want)
		}
	}
}

func TestDefaultTextIsOpticks(t *testing.T) {
	lib, err := Open("")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := lib.Count("prism"); got < 100 || err != nil {
		t.Errorf("Count(prism) = %d, %v; want at least 100", got, err)
	}
}

func TestBadFolderIsReported(t *testing.T) {
	empty := t.TempDir()
	for dir, want := range map[string]string{
		empty:                           "no .txt files",
		filepath.Join(empty, "missing"): "list --texts",
	} {
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open(%q) = %v, want an error with %q", dir, err, want)
		}
	}
}

func TestBadQueryIsReported(t *testing.T) {
	lib, err := Open(writeTexts(t))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := lib.Count("tide("); err == nil || !strings.Contains(err.Error(), "missing closing )") {
		t.Errorf("error = %v, want one that names the missing bracket", err)
	}
}

func BenchmarkCount(b *testing.B) {
	lib, err := Open(*texts)
	if err != nil {
		b.Fatal(err)
	}
	for _, query := range []struct{ name, text string }{
		{"phrase", "Rays of Light"},
		{"pattern", "colou?rs"},
	} {
		b.Run(query.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := lib.Count(query.text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
