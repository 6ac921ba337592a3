package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/whet/whet/internal/gocode/workspace"
)

func TestADataFileBelongsToTheCodeThatNamesIt(t *testing.T) {
	for _, c := range []struct {
		file, inCode, inTests string
		opened                bool
		want                  role
	}{
		{"testdata/site/config.json", "config.json", "testdata/site", true, workloadRole},
		{"testdata/later.txt", "", "", false, workloadRole},
		{"../testdata/shared.txt", "", "", true, workloadRole},
		{"testdata/table.bin", "testdata/table.bin", "", true, codeRole},
		{"other/testdata/in.txt", "", "", false, noRole},
		{"corpus/a.txt", "%s", "corpus/*", true, workloadRole},
		{"in3.txt", "", "in%d.txt", true, workloadRole},
		{"later.txt", "", "later.txt", false, workloadRole},
		{"../inputs/later.txt", "", "../inputs/later.txt", false, workloadRole},
		{"rules.txt", "rules.txt", "rules", true, codeRole},
		{"include/cost.h", "", "cost", false, noRole},
		{"rules.txt", "rules.txt", "rules.txt", true, unclearRole},
		{"from-the-environment.txt", "", "", true, unclearRole},
		{"samples/a.json", "*.json", "samples", true, workloadRole},
		{"rules/a.json", "rules/*.json", "rules", true, codeRole},
		{"../big/big.go", "", "../big/big.go", true, workloadRole},
		{"../templates/page.html", "", "../templates/page.html", true, unclearRole},
	} {
		dir := filepath.Join(t.TempDir(), "pkg")
		source := func(text string) []string {
			file := filepath.Join(t.TempDir(), "source.go")
			if err := os.WriteFile(file, fmt.Appendf(nil, "package p; const _ = %q", text), 0o600); err != nil {
				t.Fatal(err)
			}
			return []string{file}
		}
		file, opened := filepath.Join(dir, c.file), map[string]bool{}
		if c.opened {
			opened[file] = true
		}
		sources := workspace.Sources{Code: source(c.inCode), Tests: source(c.inTests)}
		product := func() mentions { return newMentions([]string{c.inCode, "templates/*.html"}) }
		if got := newFileRoles(&workspace.Package{Dir: dir}, nil, opened, sources, sources, product).roleOf(file); got != c.want {
			t.Errorf("%+v: the role is %d", c, got)
		}
	}
}
