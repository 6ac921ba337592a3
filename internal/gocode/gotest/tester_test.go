package gotest

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/gocode/workspace/workspacetest"
)

const crashingTests = `package p

import (
	"fmt"
	"os"
	"testing"
	"time"
)

func TestWaits(t *testing.T)  { t.Parallel() }
func TestOpenLine(t *testing.T) { fmt.Print("--- FAIL: TestOpenLine (0s)\nno newline") }
func TestPanics(t *testing.T) { panic("x") }
func TestExits(t *testing.T)  { os.Exit(0) }
func TestQuits(t *testing.T)  { os.Exit(1) }
func TestSkips(t *testing.T)  { t.Skip() }
func TestTable(t *testing.T) {
	t.Run("a(", func(*testing.T) { go func() { panic("x") }(); time.Sleep(time.Minute) })
	t.Run("b", func(*testing.T) { panic("x") })
	t.Run("c", func(*testing.T) {})
}
func TestParentPanics(t *testing.T) {
	t.Run("fails", func(t *testing.T) { t.Fail() })
	panic("x")
}
func TestParentHangs(t *testing.T) {
	t.Run("fails", func(t *testing.T) { t.Fail() })
	time.Sleep(time.Hour)
}
func TestHangs(t *testing.T) { time.Sleep(time.Hour) }
func TestLast(t *testing.T)  {}
`

// openModule returns the one package of a module that has some files.
func openModule(t *testing.T, files map[string]string) (*workspace.Tree, *workspace.Package) {
	t.Helper()
	files["go.mod"] = "module p\n\ngo 1.24\n"
	ws := workspacetest.Open(t, files)
	pkgs, err := ws.Head.Own(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return ws.Head, pkgs[0]
}

// checkStatuses runs a test file. It wants the package's own status under "".
func checkStatuses(t *testing.T, source string, want map[string]Status) {
	t.Helper()
	tree, pkg := openModule(t, map[string]string{"p_test.go": source})
	run, err := RunPackage(t.Context(), NewTester(tree, Options{Patience: 2 * time.Second}), pkg, Selection{})
	if err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(run.Statuses, want) || run.CutShort {
		t.Errorf("cut short: %v\ngot  %v\nwant %v", run.CutShort, run.Statuses, want)
	}
}

func TestNoCrashHidesATest(t *testing.T) {
	checkStatuses(t, crashingTests, map[string]Status{
		"": Failed, "TestWaits": Passed, "TestOpenLine": Passed, "TestPanics": Failed,
		"TestExits": Failed, "TestQuits": Failed, "TestSkips": Skipped,
		"TestTable": Failed, "TestTable/a(": Failed, "TestTable/b": Failed, "TestTable/c": Passed,
		"TestParentPanics": Failed, "TestParentPanics/fails": Failed,
		"TestParentHangs": Hung, "TestParentHangs/fails": Failed,
		"TestHangs": Hung, "TestLast": Passed,
	})
}

func TestATableOfCrashesHidesNoLaterTest(t *testing.T) {
	tree, pkg := openModule(t, map[string]string{"p_test.go": `package p

import "testing"

func TestTable(t *testing.T) {
	for range 50 {
		t.Run("", func(*testing.T) { panic("x") })
	}
}
func TestLast(t *testing.T) {}
`})
	run, err := RunPackage(t.Context(), NewTester(tree, Options{Patience: time.Minute}), pkg, Selection{})
	if err != nil {
		t.Fatal(err)
	}
	if run.Statuses["TestLast"] != Passed || !run.CutShort {
		t.Errorf("cut short: %v, with %v", run.CutShort, run.Statuses)
	}
}

func TestAFailingTestFailsItsPackageWhateverTheExitStatus(t *testing.T) {
	checkStatuses(t, `package p

import (
	"os"
	"testing"
)

func TestMain(m *testing.M)  { m.Run(); os.Exit(0) }
func TestFails(t *testing.T) { t.Fail() }
`, map[string]Status{"": Failed, "TestFails": Failed})
}

func TestATraceHasTheLinesOfOneBenchmark(t *testing.T) {
	tree, pkg := openModule(t, map[string]string{
		"p.go": "package p\nvar n int\nfunc A() { n++ }\nfunc B() { n-- }\n",
		"p_test.go": `package p
import "testing"
func BenchmarkX(b *testing.B) {
	b.Run("a", func(*testing.B) { A() })
	b.Run("b", func(*testing.B) { B() })
	b.Run("skips", func(b *testing.B) { b.Skip() })
	b.Run("fails", func(b *testing.B) { b.Fail() })
}`,
	})
	tester := NewTester(tree, Options{Patience: time.Minute, Cover: map[string][]*workspace.Package{"p": {pkg}}})
	opts := BriefOptions{Budget: time.Minute}
	for name, want := range map[string][]int{"a": {3}, "b": {4}, "skips": nil, "fails": nil, "missing": nil} {
		ran, err := tester.Trace(t.Context(), pkg, "BenchmarkX/"+name, time.Millisecond, opts)
		if got := ran[filepath.Join(pkg.Dir, "p.go")]; !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s: got lines %v and error %v, want %v", name, got, err, want)
		}
	}
}
