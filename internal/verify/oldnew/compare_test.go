package oldnew_test

import (
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/gocode/workspace/workspacetest"
	"github.com/whet/whet/internal/verify/oldnew"
)

// A fixture is a module in two versions. testdata/wrong.txtar has the format.
type fixture struct {
	versions [2]map[string]string
	wants    map[string]string // by function
}

var wantComment = regexp.MustCompile(`(?m)^\+?// want (.*)\n[-+]?(?:func|var|const) (?:\(\w* ?\*?(\w+)\S*\) )?(\w+)`)

func readFixture(t *testing.T, name string) fixture {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds two versions of dozens of functions, and tries inputs on each")
	}
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{versions: [2]map[string]string{{}, {}}, wants: map[string]string{}}
	for _, file := range archive.Files {
		for side, marks := range []string{`(?m)^(\+.*\n|-)`, `(?m)^(-.*\n|\+)`} {
			f.versions[side][file.Name] = regexp.MustCompile(marks).ReplaceAllString(string(file.Data), "")
		}
		if !strings.Contains(f.versions[0][file.Name], "package ") && strings.HasSuffix(file.Name, ".go") {
			delete(f.versions[0], file.Name) // it is new
		}
		for _, want := range wantComment.FindAllStringSubmatch(string(file.Data), -1) {
			f.wants[strings.TrimPrefix(want[2]+"."+want[3], ".")] = want[1]
		}
	}
	return f
}

func (f fixture) run(t *testing.T, opts oldnew.Options) *oldnew.Report {
	t.Helper()
	ws := workspacetest.Open(t, f.versions[0])
	head := ws.Head
	for name, text := range f.versions[1] {
		head = head.Edit(filepath.Join(head.Dir(), name), []byte(text))
	}
	pkgs, err := head.List(t.Context(), []string{"./..."})
	if err != nil {
		t.Fatal(err)
	}
	if opts.Tests.Bench != "" {
		opts.Tests.Packages = slices.DeleteFunc(slices.Clone(pkgs), func(p *workspace.Package) bool { return len(p.TestFiles()) == 0 })
	}
	report, err := oldnew.Compare(t.Context(), ws.Head, head, pkgs, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// compare checks the report on a fixture against its want comments.
func (f fixture) compare(t *testing.T, opts oldnew.Options) *oldnew.Report {
	t.Helper()
	report := f.run(t, opts)
	for _, fn := range report.Functions {
		outcome, detail, _ := strings.Cut(f.wants[fn.Name], ": ")
		if strings.HasPrefix(outcome, "(") {
			outcome, detail = f.wants[fn.Name], ""
		}
		if got := summary(fn); outcome == "" || !regexp.MustCompile("^"+outcome+".*"+detail).MatchString(got) {
			t.Errorf("%s: got %s, want %q", fn.Name, got, f.wants[fn.Name])
		} else {
			t.Logf("%s: %s (%d)", fn.Name, got, fn.Inputs)
		}
		delete(f.wants, fn.Name)
	}
	for name := range f.wants {
		t.Errorf("%s is not in the report", name)
	}
	return report
}

func summary(f oldnew.Function) string {
	text := string(f.Outcome)
	if len(f.Through) > 0 {
		text += " through " + strings.Join(f.Through, ", ")
	}
	for _, d := range f.Differences {
		text += fmt.Sprintf(": [%s] %s old %s new %s %s", d.Kind, d.Input, d.Old, d.New, d.Where)
	}
	text += ": " + f.Reason
	if len(f.Unreached)+len(f.OneWay)+len(f.UnreachedRemoved) > 0 {
		text += fmt.Sprintf(" missed %d lines, %d conditions and %d removed", len(f.Unreached), len(f.OneWay), len(f.UnreachedRemoved))
	}
	return text
}

func TestWrongFixesAreCaughtAndTheirTestsTellTheVersionsApart(t *testing.T) {
	t.Setenv("GOWORK", "off")
	f := readFixture(t, "wrong.txtar")
	// A search ends soon after the first difference, so a large budget only guards against a busy machine.
	f.runPrintedTests(t, f.compare(t, oldnew.Options{Budget: 20 * time.Second}))
}

func TestSharedMemoryAndFaultsAtNamedSizesAreCaught(t *testing.T) {
	t.Setenv("GOWORK", "off")
	f := readFixture(t, "hidden.txtar")
	f.runPrintedTests(t, f.compare(t, oldnew.Options{}))
}

func TestFaultsBehindACheckAreCaughtWithTheCallsThatTestsMake(t *testing.T) {
	t.Setenv("GOWORK", "off")
	f := readFixture(t, "seeds.txtar")
	f.runPrintedTests(t, f.compare(t, oldnew.Options{Tests: oldnew.Tests{Bench: "."}}))
}

func TestStaleStateAndIgnoredOptionsAreCaught(t *testing.T) {
	t.Setenv("GOWORK", "off")
	f := readFixture(t, "stories.txtar")
	f.runPrintedTests(t, f.compare(t, oldnew.Options{}))
}

func TestOnlyCodeThatIsNoLongerSafeConcurrentlyRaces(t *testing.T) {
	t.Setenv("GOWORK", "off")
	needDetector(t)
	f := readFixture(t, "concurrent.txtar")
	f.runPrintedTests(t, f.compare(t, oldnew.Options{Budget: time.Second, Races: true}), "-race")
}

func TestRareValuesAndWrongInterleavingsAreCaught(t *testing.T) {
	t.Setenv("GOWORK", "off")
	needDetector(t)
	readFixture(t, "rare.txtar").compare(t, oldnew.Options{Budget: time.Second, Races: true})
}

func needDetector(t *testing.T) {
	t.Helper()
	if out, err := command(t, ".", "go", "build", "-race", "runtime/race"); err != nil {
		t.Skipf("there is no race detector: %s", out)
	}
}

// runPrintedTests checks that each passes on the old version and fails on the new.
func (f fixture) runPrintedTests(t *testing.T, report *oldnew.Report, flags ...string) {
	t.Helper()
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	var dirs [2]string
	tests := map[string]string{}
	for i, fn := range report.Functions {
		for j, d := range fn.Differences {
			if d.Test != "" {
				tests[path.Join(d.TestDir, fmt.Sprintf("f%d_%d_test.go", i, j))] = d.Test
			}
		}
	}
	for side, files := range f.versions {
		dirs[side] = t.TempDir()
		workspacetest.WriteFiles(t, dirs[side], files)
		workspacetest.WriteFiles(t, dirs[side], tests)
		if out, err := command(t, dirs[side], "go", slices.Concat([]string{"test", "-c", "-o", "bin/"}, flags, []string{"./..."})...); err != nil {
			t.Fatalf("the tests do not compile or pass vet: %v\n%s", err, out)
		}
	}
	for file, source := range tests {
		name := regexp.MustCompile(`func (Test\w+)`).FindStringSubmatch(source)[1]
		binary := strings.Replace(path.Base(path.Dir(file)), ".", "wrong", 1) + ".test"
		for side, dir := range dirs {
			out, err := command(t, dir, filepath.Join(dir, "bin", binary), "-test.run=^"+name+"$", "-test.timeout=1s")
			if (err == nil) != (side == 0) {
				t.Errorf("on version %d: %v\n%s\n%s", side, err, out, source)
			}
		}
	}
}

func command(t *testing.T, dir, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	return cmd.CombinedOutput()
}

func TestRightFixesRaiseNothingAndHarmfulCodeIsNotRun(t *testing.T) {
	t.Setenv("GOWORK", "off")
	readFixture(t, "right.txtar").compare(t, oldnew.WithoutSandbox(oldnew.Options{Unsafe: regexp.MustCompile(`^right\.Vouched$`)}))
}

func TestABriefRunComparesTheEditedFunctionsAndAFewThatUseWhatChanged(t *testing.T) {
	t.Setenv("GOWORK", "off")
	if report := readFixture(t, "wide.txtar").compare(t, oldnew.Options{Budget: time.Second, Brief: true}); report.Omitted != 2 {
		t.Errorf("it omitted %d functions, want 2", report.Omitted)
	}
}
