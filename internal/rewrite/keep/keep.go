package keep

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/whet/whet/internal/gocode/workspace"
)

// A Request says where a benchmark is to go, and how to run it first.
type Request struct {
	// File is the user's absolute path for it, with links resolved, or "" if it is only to be printed.
	File     string
	Patience time.Duration // for one run of the workload
	Short    bool
	Args     []string // for the test binary
	Status   func(format string, args ...any)
}

// A Form says how near a benchmark comes to one that a person would write.
type Form string

// A Neat benchmark has the set-up that can be reused outside its loop, and no assertions.
// A Plain one falls short of that, and its notes say how.
const (
	Neat  Form = "neat"
	Plain Form = "plain"
)

// A Benchmark is a test file that holds one.
type Benchmark struct {
	Workload string   `json:"workload"` // the test or command that it was made from
	Package  string   `json:"package"`
	Name     string   `json:"name"`
	Form     Form     `json:"form"`
	Notes    []string `json:"notes,omitempty"`
	Source   string   `json:"source"`
	// Dir is the package's folder, as typed from the working directory.
	Dir string `json:"-"`
	// Pattern selects the workload, as go test's -bench.
	Pattern string `json:"-"`
}

// holdsFile reports whether the file would be in a package's folder.
func (r Request) holdsFile(tree *workspace.Tree, pkg *workspace.Package) bool {
	return r.File == "" || filepath.Dir(r.File) == tree.UserPath(pkg.Dir)
}

// scratchFile returns the file's path in the scratch copy, if a package would build it.
func (r Request) scratchFile(ctx context.Context, tree *workspace.Tree, pkg *workspace.Package) (string, error) {
	if r.File == "" {
		return freeFile(pkg.Dir, "kept", nil), nil
	}
	name := filepath.Base(r.File)
	if !r.holdsFile(tree, pkg) || !strings.HasSuffix(name, "_test.go") {
		stem := strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), "_test")
		return "", fmt.Errorf("--keep takes a _test.go file in the folder of %s, such as %s",
			pkg.ImportPath, tree.ShortPath(filepath.Join(pkg.Dir, stem+"_test.go")))
	}
	file := filepath.Join(pkg.Dir, name)
	listed, err := tree.Edit(file, []byte("package "+pkg.Name+"\n")).List(ctx, []string{pkg.ImportPath})
	if err == nil && !slices.Contains(listed[0].TestFiles(), file) {
		err = fmt.Errorf("the go command would ignore a file named %s; give --keep another name", name)
	}
	return file, err
}

// freeFile returns a path for a benchmark that is neither on disk nor taken.
func freeFile(dir, stem string, taken []string) string {
	path := func(stem string) string { return filepath.Join(dir, stem+"_bench_test.go") }
	return path(freeName(stem, func(stem string) bool {
		_, err := os.Lstat(path(stem))
		return err == nil || slices.Contains(taken, path(stem))
	}))
}

// camelCase joins the words of a name such as Tree.search or log-filter.
func camelCase(name string) (joined string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		joined += capitalised(word)
	}
	return joined
}

// freeBenchmarkName returns one that no test file in a folder has, under any build tags.
func freeBenchmarkName(tree *workspace.Tree, dir, stem string, taken []string) string {
	var tests []byte
	entries, _ := os.ReadDir(dir) // the package was listed, so it can be read
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") {
			text, _ := tree.ReadFile(filepath.Join(dir, entry.Name())) // the build could not read it either
			tests = append(tests, text...)
		}
	}
	return freeName("Benchmark"+stem, func(name string) bool {
		return strings.Contains(string(tests), "func "+name+"(") || slices.Contains(taken, name)
	})
}
