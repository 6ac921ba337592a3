package repeat

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace/workspacetest"
)

func TestOnlyAWholeNameNamesATest(t *testing.T) {
	for pattern, want := range map[string]bool{
		"TestGet": true, "^TestGet$": true, "TestPut|TestGet/small": true, "^(TestGet|TestPut)$": true,
		".": false, "Get": false, "TestGe": false, "TestGet.*": false, "TestGetAll": false, "Test": false,
	} {
		if got := isNamedBy(pattern, "TestGet/small"); got != want {
			t.Errorf("%s names TestGet: %v, want %v", pattern, got, want)
		}
	}
}

func TestEffectsAreJudgedByWhereTheyLead(t *testing.T) {
	scratch, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(scratch, "link")); err != nil {
		t.Skip(err)
	}
	listen := driver.Effect{Kind: driver.Listens, Target: "[::]:8080"}
	for effect, want := range map[driver.Effect]Reason{
		{Kind: driver.Writes, Target: scratch + "/new/folder/file"}: "",
		{Kind: driver.Writes, Target: os.DevNull}:                   "",
		{Kind: driver.Writes, Target: scratch + "/link/file"}:       WritesOutside,
		{Kind: driver.Writes, Target: scratch + "/link/../file"}:    WritesOutside,
		{Kind: driver.Writes, Target: scratch + "/../file"}:         WritesOutside,
		{Kind: driver.Writes, Target: scratch + "2/file"}:           WritesOutside,
		{Kind: driver.Connects, Target: "127.0.0.1:8080"}:           "",
		{Kind: driver.Connects, Target: "127.0.0.1:5432"}:           Connects,
		{Kind: driver.Connects, Target: "192.0.2.1:8080"}:           Connects,
	} {
		var got Reason
		if refusal := newWatcher(scratch, nil).judge([]driver.Effect{listen, effect}, driver.Observation{}); refusal != nil {
			got = refusal.Reason
		}
		if got != want {
			t.Errorf("%v: got %q, want %q", effect, got, want)
		}
	}
}

func TestBroadestPassesOverTestsThatAddNothing(t *testing.T) {
	blocks := []Block{{From: 1, Statements: 5}, {From: 2, Statements: 5}, {From: 3, Statements: 1}}
	test := func(name string, ran counts) *Test { return &Test{Name: name, Ran: ran.coverage(blocks)} }
	tests := []*Test{
		test("small", counts{0: 1, 1: 1}), test("other", counts{2: 1}), test("large", counts{0: 100, 1: 100}),
		test("flaky", counts{0: 1000, 1: 1000}), test("part", counts{0: 50}),
	}
	var asked, names []string
	chosen, _ := Broadest(tests, 3, func(test *Test) (bool, error) {
		asked = append(asked, test.Name)
		return test.Name != "flaky", nil
	})
	for _, test := range chosen {
		names = append(names, test.Name)
	}
	if !slices.Equal(names, []string{"other", "large"}) || !slices.Equal(asked, []string{"flaky", "large", "other"}) {
		t.Errorf("chose %v, and qualified %v", names, asked)
	}
}

// CI runs this with each Go release, as the overlay edits the standard library.
func TestSurveySeesEffectsAndCode(t *testing.T) {
	if testing.Short() {
		t.Skip("it rebuilds the standard library")
	}
	t.Setenv("OUTSIDE", t.TempDir())
	ws := workspacetest.Open(t, map[string]string{
		"go.mod": "module example.com/m\n\ngo 1.25\n",
		"m.go":   "package m\n\nfunc Count(n int) (sum int) {\n\tfor range n {\n\t\tsum++\n\t}\n\treturn sum\n}\n",
		"m_test.go": `package m

import ("net"; "os"; "testing")

func TestLoops(t *testing.T) {
	t.Run("three", func(t *testing.T) { t.Parallel(); Count(3) })
	t.Run("four", func(t *testing.T) { t.Log(t.Context().Err()); Count(4) })
}
func TestStarts(t *testing.T) { Count(1); os.StartProcess("missing", nil, new(os.ProcAttr)) }
func TestRenames(t *testing.T) { Count(1); os.Rename("missing", os.Getenv("OUTSIDE")+"/a") }
func TestRoot(t *testing.T) { Count(1); root, _ := os.OpenRoot(os.Getenv("OUTSIDE")); root.WriteFile("a", nil, 0o666) }
func TestDials(t *testing.T) { Count(1); net.Dial("unix", "missing") }
func TestListens(t *testing.T) {
	Count(1)
	l, _ := net.ListenPacket("udp", "127.0.0.1:0")
	defer l.Close()
	l.WriteTo([]byte("a"), l.LocalAddr())
}
func TestSends(t *testing.T) {
	Count(1)
	l, _ := net.ListenPacket("unixgram", t.TempDir()+"/s")
	defer l.Close()
	l.WriteTo([]byte("a"), &net.UnixAddr{Net: "unixgram", Name: "missing"})
}
`,
	})
	files, err := driver.WatchOverlay(ws.GOROOT())
	must(t, err)
	overlay, err := ws.NewOverlay(files)
	must(t, err)
	pkgs, err := ws.Head.ListValid(t.Context(), []string{"."})
	must(t, err)
	launch := gotest.Launch{Package: pkgs[0], Bench: ".", Benchtime: "1x", Env: []string{driver.TestsEnv}, Patience: time.Minute}
	surveys, err := SurveyAll(t.Context(), ws.Head, overlay, []gotest.Launch{launch})
	must(t, err)
	must(t, surveys[0].Err)

	reasons := map[string]Reason{
		"TestStarts": StartsProgram, "TestRenames": WritesOutside, "TestRoot": WritesOutside, "TestDials": Connects, "TestSends": Connects,
	}
	turns := map[string]int{"TestLoops": 7, "TestLoops/three": 3, "TestLoops/four": 4, "TestListens": 1}
	if got := len(surveys[0].Tests); got != len(reasons)+len(turns) {
		t.Errorf("found %d tests", got)
	}
	for _, test := range surveys[0].Tests {
		ok, err := surveys[0].Qualify(t.Context(), test)
		must(t, err)
		count := test.Ran.Count(filepath.Join(pkgs[0].Dir, "m.go"), []int{5})
		switch {
		case !ok && test.Refusal.Reason != reasons[test.Name]:
			t.Errorf("%s %s", test.Name, test.Refusal)
		case ok && count != turns[test.Name]:
			t.Errorf("%s qualified, with %d turns of the loop", test.Name, count)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
