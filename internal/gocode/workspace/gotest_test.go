package workspace

import (
	"maps"
	"testing"
	"time"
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
func TestHangs(t *testing.T) { time.Sleep(time.Hour) }
func TestLast(t *testing.T)  {}
`

// checkStatuses runs a test file. It wants the package's own status under "".
func checkStatuses(t *testing.T, source string, want map[string]TestStatus) {
	t.Helper()
	ws := open(t, writeFiles(t, map[string]string{"go.mod": "module p\n\ngo 1.24\n", "p_test.go": source}))
	pkgs, err := ws.Head.Own(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	results, err := ws.Head.NewTester(TestOptions{Patience: 2 * time.Second}).Run(t.Context(), pkgs, nil)
	got := map[string]TestStatus{}
	for id, status := range results {
		got[id.Name] = status
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("error %v\ngot  %v\nwant %v", err, got, want)
	}
}

func TestNoCrashHidesATest(t *testing.T) {
	checkStatuses(t, crashingTests, map[string]TestStatus{
		"": Failed, "TestWaits": Passed, "TestOpenLine": Passed, "TestPanics": Failed, "TestExits": Failed, "TestQuits": Failed, "TestSkips": Skipped,
		"TestTable": Failed, "TestTable/a(": Failed, "TestTable/b": Failed, "TestTable/c": Passed, "TestHangs": Hung, "TestLast": Passed,
	})
}

func TestAFailingTestFailsItsPackageWhateverTheExitStatus(t *testing.T) {
	checkStatuses(t, `package p

import (
	"os"
	"testing"
)

func TestMain(m *testing.M)  { m.Run(); os.Exit(0) }
func TestFails(t *testing.T) { t.Fail() }
`, map[string]TestStatus{"": Failed, "TestFails": Failed})
}
