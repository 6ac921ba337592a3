package rules_test

import (
	"flag"
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/whet/whet/internal/rewrite/rules"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files")
	only   = flag.String("fixtures", "", "use only the fixtures whose folder matches this regexp")
)

const fixtureGoLine = "1.24"

// A fixture is a package under testdata/RULE, or under testdata/programs for all
// rules together. A comment `// want "text"` marks a site, by a part of its title
// or refusal. FILE.golden is FILE once every site is rewritten; a file without
// one must not change. Exported functions are run, old against new. A folder
// named like go1.13 is rewritten under that go line.
type fixture struct {
	name   string
	rule   string
	goLine string
	files  map[string]string // without the want comments
	wants  map[string]string // by position
}

var wantComment = regexp.MustCompile(`[ \t]*// want (".*")`)

func loadFixtures(t *testing.T) (all []fixture) {
	t.Helper()
	err := filepath.WalkDir("testdata", func(dir string, _ fs.DirEntry, err error) error {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		if len(paths) > 0 && filepath.Base(dir) != "driver" && regexp.MustCompile(*only).MatchString(dir) {
			all = append(all, loadFixture(t, dir, paths))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func loadFixture(t *testing.T, dir string, paths []string) fixture {
	t.Helper()
	f := fixture{name: strings.TrimPrefix(filepath.ToSlash(dir), "testdata/"), files: map[string]string{}, wants: map[string]string{}}
	if f.rule, _, _ = strings.Cut(f.name, "/"); f.rule == "programs" {
		f.rule = ""
	}
	f.goLine = fixtureGoLine
	if minor, ok := strings.CutPrefix(filepath.Base(dir), "go1."); ok {
		f.goLine = "1." + minor
	}
	for _, path := range paths {
		text := readFile(t, path)
		for i, line := range strings.Split(text, "\n") {
			if want := wantComment.FindStringSubmatch(line); want != nil {
				f.wants[position(path, i+1)], _ = strconv.Unquote(want[1])
			}
		}
		clean, err := format.Source([]byte(wantComment.ReplaceAllString(text, "")))
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		f.files[filepath.Base(path)] = string(clean)
	}
	return f
}

func TestEveryRuleHasAFixtureAndAManualEntry(t *testing.T) {
	fixtures := loadFixtures(t)
	for _, rule := range rules.All() {
		if *only == "" && !slices.ContainsFunc(fixtures, func(f fixture) bool { return f.rule == rule.Name }) {
			t.Errorf("no fixture for %s", rule.Name)
		}
		if !strings.HasPrefix(rule.Doc, "```diff\n") {
			t.Errorf("doc/%s.md does not start with an example", rule.Name)
		}
	}
}

// Each rule's page has a paragraph that starts with memoryHeading. Unless it is
// noMemory, the rule's fixtures are weighed.
const (
	memoryHeading = "\nMemory: "
	noMemory      = memoryHeading + "it adds no allocation.\n"
)

// allocates is true for the programs, which have every rule.
func (f fixture) allocates() bool {
	rule, err := rules.Named(f.rule)
	return err != nil || !strings.Contains(rule.Doc, noMemory)
}

func TestEveryRuleStatesItsMemory(t *testing.T) {
	for _, rule := range rules.All() {
		if !strings.Contains(rule.Doc, memoryHeading) {
			t.Errorf("doc/%s.md has no paragraph that starts with %q", rule.Name, memoryHeading)
		}
	}
}

var allocation = regexp.MustCompile(`\b(make|new|append|Append\w*|Clone|Concat|Repeat|Grow|Insert|Builder)\b`)

func TestARuleThatClaimsNoAllocationWritesNone(t *testing.T) {
	for _, f := range loadFixtures(t) {
		for name, before := range f.files {
			after, err := os.ReadFile(filepath.Join("testdata", f.name, name+".golden"))
			if err == nil && !f.allocates() && len(allocation.FindAll(after, -1)) > len(allocation.FindAllString(before, -1)) {
				t.Errorf("%s/%s.golden allocates, so doc/%s.md must state a bound", f.name, name, f.rule)
			}
		}
	}
}

func TestSitesAreWhereFixturesWantThem(t *testing.T) {
	for _, f := range loadFixtures(t) {
		t.Run(f.name, func(t *testing.T) {
			for _, site := range newFolder(t, t.TempDir(), f.goLine, f.files).sites(t) {
				at := position(site.File, site.Line)
				if site.Rule.Name != f.rule {
					continue
				}
				if want, ok := f.wants[at]; !ok || !strings.Contains(describe(site), want) {
					t.Errorf("%s: got %q, want %q", at, describe(site), want)
				}
				delete(f.wants, at)
			}
			for at, want := range f.wants {
				t.Errorf("%s: no site, want %q", at, want)
			}
		})
	}
}

func TestRewritesMatchGoldenFiles(t *testing.T) {
	for _, f := range loadFixtures(t) {
		t.Run(f.name, func(t *testing.T) {
			pkg := newFolder(t, t.TempDir(), f.goLine, f.files)
			pkg.rewrite(t, strategy{rule: f.rule})
			for name, want := range f.files {
				got, golden := pkg.read(t, name), filepath.Join("testdata", f.name, name+".golden")
				if *update && got != want {
					writeFile(t, golden, got)
				}
				if text, err := os.ReadFile(golden); err == nil {
					want = string(text)
				}
				if got != want {
					t.Errorf("if this is right, run with -update:\n%s", udiff.Unified(golden, "got", want, got))
				}
			}
		})
	}
}

var exportedFunction = regexp.MustCompile(`(?m)^func ([A-Z]\w*)\(`)

// One program holds every fixture, as it is and rewritten in two ways, and
// testdata/driver compares them on seeded inputs. It also bounds their memory on
// inputs that are large, sparse, repetitive and cut short.
func TestRewritesKeepBehaviour(t *testing.T) {
	root := t.TempDir()
	var imports, pairs strings.Builder
	for i, f := range loadFixtures(t) {
		old := fmt.Sprintf("old%d", i)
		newFolder(t, filepath.Join(root, old), f.goLine, f.files)
		fmt.Fprintf(&imports, "import %s %q\n", old, "fixtures/"+old)
		for j, s := range []strategy{{rule: f.rule}, {backwards: true}} {
			variant := fmt.Sprintf("new%d_%d", i, j)
			pkg := newFolder(t, filepath.Join(root, variant), f.goLine, f.files)
			pkg.rewrite(t, s)
			fmt.Fprintf(&imports, "import %s %q\n", variant, "fixtures/"+variant)
			for _, name := range slices.Sorted(maps.Keys(f.files)) {
				for _, fn := range exportedFunction.FindAllStringSubmatch(f.files[name], -1) {
					weighed := f.allocates() && isRewritten(fn[1], f.files[name], pkg.read(t, name))
					fmt.Fprintf(&pairs, "{%q, %t, %s.%[5]s, %[4]s.%[5]s},\n", fmt.Sprintf("%s.%s %+v", f.name, fn[1], s), weighed, old, variant, fn[1])
				}
			}
		}
	}
	program := loadFixture(t, "driver", driverFiles(t)).files
	program["go.mod"] = "module fixtures\n\ngo " + fixtureGoLine + "\n"
	program["pairs.go"] = "package main\n" + imports.String() + "var pairs = []pair{\n" + pairs.String() + "}\n"
	newFolder(t, root, fixtureGoLine, program)
	run := exec.CommandContext(t.Context(), "go", "run", "-trimpath", ".")
	run.Dir, run.Env = root, append(os.Environ(), "GOWORK=off", "GOFLAGS=")
	if out, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

var functionText = regexp.MustCompile(`(?ms)^func (?:\([^)]*\) )?(\w+)(?:[^\n]*\}$|.*?^\}$)`)

// isRewritten reports whether a function differs in the later text of its file, or
// mentions one that does.
func isRewritten(function, before, after string) bool {
	var own string
	var changed []string
	for _, match := range functionText.FindAllStringSubmatch(before, -1) {
		if match[1] == function {
			own = match[0]
		}
		if !strings.Contains(after, match[0]) {
			changed = append(changed, match[1])
		}
	}
	return slices.ContainsFunc(changed, func(name string) bool { return strings.Contains(own, name+"(") })
}

func driverFiles(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/driver/*.go")
	if err != nil {
		t.Fatal(err)
	}
	return paths
}
