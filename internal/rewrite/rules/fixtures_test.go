package rules_test

import (
	"flag"
	"go/format"
	"io/fs"
	"maps"
	"os"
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
// or refusal, which must have "assumes" if its first candidate is second tier.
// FILE.golden is FILE once every site is rewritten; a file without
// one must not change. Exported functions are run, old against new. A folder
// named like go1.13 is rewritten under that go line.
type fixture struct {
	name     string
	rule     string // "" for the programs
	goLine   string
	files    map[string]string // without the want comments
	wants    map[string]string // by position
	rewrites map[strategy]*rewriting
	found    []rules.Site // nil until sites
}

// A rewriting is what a strategy makes of a fixture.
type rewriting struct {
	files      map[string]string
	newImports []string
}

// TestFixtures reads the fixtures once, and its subtests share each rewriting.
func TestFixtures(t *testing.T) {
	fixtures := loadFixtures(t)
	t.Run("EveryRuleHasOne", func(t *testing.T) { checkEveryRuleHasOne(t, fixtures) })
	t.Run("TheSameCandidatesWinAtAnySize", func(t *testing.T) { checkScaling(t, fixtures) })
	for _, test := range []struct {
		name  string
		check func(*fixture, *testing.T)
	}{
		{"SitesAreWhereWanted", (*fixture).checkSites},
		{"RewritesMatchGoldenFiles", (*fixture).checkGoldenFiles},
		{"ClaimsOfNoAllocationHold", (*fixture).checkNoAllocation},
		{"CRLFComesOutTheSame", (*fixture).checkCRLF},
		{"NewImportsAreListed", (*fixture).checkNewImports},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, f := range fixtures {
				t.Run(f.name, func(t *testing.T) { test.check(f, t) })
			}
		})
	}
	t.Run("RewritesKeepBehaviour", func(t *testing.T) { checkBehaviour(t, fixtures) })
}

func loadFixtures(t *testing.T) (all []*fixture) {
	t.Helper()
	chosen, err := regexp.Compile(*only)
	if err != nil {
		t.Fatalf("-fixtures: %v", err)
	}
	err = filepath.WalkDir("testdata", func(dir string, _ fs.DirEntry, err error) error {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		if len(paths) > 0 && filepath.Base(dir) != "driver" && chosen.MatchString(dir) {
			all = append(all, loadFixture(t, dir, paths))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(all) == 0 {
		t.Fatalf("no folder of Go files under testdata matches -fixtures %q", *only)
	}
	return all
}

var wantComment = regexp.MustCompile(`[ \t]*// want (".*")`)

func loadFixture(t *testing.T, dir string, paths []string) *fixture {
	t.Helper()
	f := &fixture{
		name:     strings.TrimPrefix(filepath.ToSlash(dir), "testdata/"),
		goLine:   fixtureGoLine,
		files:    map[string]string{},
		wants:    map[string]string{},
		rewrites: map[strategy]*rewriting{},
	}
	if top, _, _ := strings.Cut(f.name, "/"); top != "programs" {
		f.rule = top
	}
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

// own is the strategy that the golden files show.
func (f *fixture) own() strategy { return strategy{rule: f.rule} }

func (f *fixture) rewritten(t *testing.T, s strategy) *rewriting {
	t.Helper()
	if f.rewrites[s] == nil {
		f.rewrites[s] = rewriteFiles(t, f.goLine, f.files, s)
	}
	return f.rewrites[s]
}

func rewriteFiles(t *testing.T, goLine string, files map[string]string, s strategy) *rewriting {
	t.Helper()
	pkg := newFolder(t, t.TempDir(), goLine, files)
	before := pkg.importPaths(t)
	pkg.rewrite(t, s)
	r := &rewriting{files: map[string]string{}}
	r.newImports = slices.DeleteFunc(pkg.importPaths(t), func(path string) bool {
		return slices.Contains(before, path)
	})
	for name := range files {
		r.files[name] = pkg.read(t, name)
	}
	return r
}

func checkEveryRuleHasOne(t *testing.T, fixtures []*fixture) {
	if *only != "" {
		t.Skip("-fixtures leaves some out")
	}
	for _, rule := range rules.All() {
		if !slices.ContainsFunc(fixtures, func(f *fixture) bool { return f.rule == rule.Name }) {
			t.Errorf("testdata/%s has no fixture", rule.Name)
		}
	}
}

// sites returns those of the fixture's own rule.
func (f *fixture) sites(t *testing.T) []rules.Site {
	t.Helper()
	if f.found == nil {
		all := newFolder(t, t.TempDir(), f.goLine, f.files).sites(t)
		f.found = slices.DeleteFunc(all, func(site rules.Site) bool { return site.Rule.Name != f.rule })
	}
	return f.found
}

// checkScaling compares, for each rule that has candidates of both kinds, a list of them
// with testdata/RULE/scaling.golden.
func checkScaling(t *testing.T, fixtures []*fixture) {
	for _, f := range fixtures {
		if rule, err := rules.Named(f.name); err != nil || rule.Scaling.Except == "" {
			continue
		}
		var got string
		for _, site := range f.sites(t) {
			for _, c := range site.Candidates {
				kind := map[bool]string{true: "wins", false: "may lose"}[c.MayLose == ""]
				got += kind + "\t" + site.Function + "\t" + c.Title + "\n"
			}
		}
		if !strings.Contains(got, "wins\t") || !strings.Contains(got, "may lose\t") {
			t.Errorf("testdata/%s needs a candidate that wins at any size, and one that may lose", f.name)
		}
		golden := filepath.Join("testdata", f.name, "scaling.golden")
		if *update {
			writeFile(t, golden, got)
		}
		if want := readFile(t, golden); got != want {
			t.Errorf("if this is right, run with -update:\n%s", udiff.Unified(golden, "got", want, got))
		}
	}
}

func (f *fixture) checkSites(t *testing.T) {
	unmet := maps.Clone(f.wants)
	for _, site := range f.sites(t) {
		at := position(site.File, site.Line)
		if want, ok := unmet[at]; !ok || !strings.Contains(describe(site), want) {
			t.Errorf("%s: got %q, want %q", at, describe(site), want)
		} else if site.Refusal == "" && site.Candidates[0].Assumes != "" && !strings.Contains(want, "assumes") {
			t.Errorf("%s: got %q, but %q does not say that it assumes", at, describe(site), want)
		}
		delete(unmet, at)
	}
	for at, want := range unmet {
		t.Errorf("%s: no site, want %q", at, want)
	}
}

func (f *fixture) checkGoldenFiles(t *testing.T) {
	for name, got := range f.rewritten(t, f.own()).files {
		want, golden := f.files[name], filepath.Join("testdata", f.name, name+".golden")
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
}

// allocates is true for the programs, which have every rule.
func (f *fixture) allocates() bool {
	rule, err := rules.Named(f.rule)
	return err != nil || !strings.Contains(rule.Doc, noMemory)
}

var allocation = regexp.MustCompile(`\b(make|new|append|Append\w*|Clone|Concat|Repeat|Grow|Insert|Builder)\b`)

func (f *fixture) checkNoAllocation(t *testing.T) {
	if f.allocates() {
		return
	}
	for name, after := range f.rewritten(t, f.own()).files {
		if len(allocation.FindAllString(after, -1)) > len(allocation.FindAllString(f.files[name], -1)) {
			t.Errorf("%s.golden allocates, so doc/%s.md must state a bound", name, f.rule)
		}
	}
}

func (f *fixture) checkCRLF(t *testing.T) {
	files := map[string]string{}
	for name, text := range f.files {
		files[name] = crlf(text)
	}
	for name, got := range rewriteFiles(t, f.goLine, files, f.own()).files {
		if want := crlf(f.rewritten(t, f.own()).files[name]); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func (f *fixture) checkNewImports(t *testing.T) {
	for _, path := range f.rewritten(t, strategy{}).newImports {
		if !slices.Contains(rules.Imports(), path) {
			t.Errorf("a rewrite imports %s, which rules.Imports does not list", path)
		}
	}
}
