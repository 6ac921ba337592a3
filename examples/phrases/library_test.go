package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var texts = flag.String("texts", "", textsUsage)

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
	lib, err := openLibrary(writeTexts(t))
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
		if got, err := lib.count(query); got != want || err != nil {
			t.Errorf("count(%q) = %d, %v; want %d", query, got, err, want)
		}
	}
}

func TestPrintsACountForEachQuery(t *testing.T) {
	var out strings.Builder
	if err := run(&out, writeTexts(t), []string{"tide", "gulls"}); err != nil {
		t.Fatal(err)
	}
	if want := "3\ttide\n1\tgulls\n"; out.String() != want {
		t.Errorf("output = %q, want %q", out.String(), want)
	}
}

func TestDefaultTextIsOpticks(t *testing.T) {
	lib, err := openLibrary("")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := lib.count("prism"); got < 100 || err != nil {
		t.Errorf("count(prism) = %d, %v; want at least 100", got, err)
	}
}

func TestBadInputIsReported(t *testing.T) {
	dir := writeTexts(t)
	tests := []struct {
		dir     string
		queries []string
		want    string
	}{
		{dir, nil, "no query"},
		{dir, []string{"tide("}, "missing closing )"},
		{t.TempDir(), []string{"tide"}, "no .txt files"},
		{filepath.Join(dir, "missing"), []string{"tide"}, "list --texts"},
	}
	for _, test := range tests {
		err := run(new(strings.Builder), test.dir, test.queries)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("run(%q, %q) = %v, want an error with %q", test.dir, test.queries, err, test.want)
		}
	}
}

func BenchmarkCount(b *testing.B) {
	lib, err := openLibrary(*texts)
	if err != nil {
		b.Fatal(err)
	}
	for _, query := range []struct{ name, text string }{
		{"phrase", "Rays of Light"},
		{"pattern", "colou?rs"},
	} {
		b.Run(query.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := lib.count(query.text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
