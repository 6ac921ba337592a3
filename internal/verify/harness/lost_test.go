package harness

import (
	"maps"
	"testing"

	"github.com/whet/whet/internal/gocode/gotest"
)

const sumTest = `func TestSum(t *testing.T) {
	const tolerance = 0.01
	for _, row := range []struct{ in string; want float64 }{{"1+2", 3}, {"", 0}} {
		got := sum(row.in, 0)
		/*after*/
		if got-row.want > tolerance {
			t.Errorf("got %v", got)
		}
	}
	assert.Equal(t, 7, Total("7"))
}`

func TestWhatBecameOfATest(t *testing.T) {
	base := side{`func sum(s string, from int) float64 { return 0 }; func Total(s string) int { return 7 }`, sumTest}
	const passed, skipped = gotest.Passed, gotest.Skipped
	all := statuses{"TestSum": passed, "TestSum/a": passed, "TestSum/b": passed}
	refitted := []string{", from int", "", "row.in, 0", "row.in"}
	for name, c := range map[string]struct {
		edits     []string
		head      statuses // nil for the base's
		isUnbuilt bool     // the old version does not compile
		want      string
	}{
		"respelt":           {edits: []string{`"1+2"`, `"1" + "+2"`, "got", "result"}},
		"with a new row":    {edits: []string{`{"", 0}`, `{"", 0}, {"4", 4}`}},
		"renamed":           {edits: []string{"TestSum", "TestAdd"}, head: statuses{"TestAdd": passed, "TestAdd/a": passed, "TestAdd/b": passed}},
		"subtest renamed":   {head: statuses{"TestSum": passed, "TestSum/a": passed, "TestSum/c": passed}},
		"subtest gone":      {head: statuses{"TestSum": passed, "TestSum/a": passed}, want: "reject: TestSum/b passed on the base"},
		"subtest skipped":   {head: statuses{"TestSum": passed, "TestSum/a": skipped, "TestSum/b": passed}, want: "reject: is now skipped"},
		"skipped":           {head: statuses{"TestSum": skipped}, want: "reject: is now skipped"},
		"never begun":       {head: statuses{}, want: "reject: no longer runs"},
		"replaced":          {edits: []string{sumTest, "func TestOther(t *testing.T) {}"}, want: "reject: is deleted"},
		"returns at once":   {edits: []string{"const tol", "return; const tol"}, want: "reject: returns before"},
		"status dropped":    {edits: []string{"func TestSum", "func TestMain(m *testing.M) { m.Run(); os.Exit(0) }; func TestSum"}, want: "doubt: os.Exit(0)"},
		"status kept":       {edits: []string{"func TestSum", "func TestMain(m *testing.M) { os.Exit(m.Run()) }; func TestSum"}},
		"row lost":          {edits: []string{`{"1+2", 3}, `, ""}, want: `doubt: "1+2"`},
		"wider":             {edits: []string{"0.01", "0.5"}, want: "doubt: 0.01"},
		"assertion lost":    {edits: []string{`assert.Equal(t, 7, Total("7"))`, ""}, want: "doubt: assert.Equal"},
		"only logs":         {edits: []string{"Errorf", "Logf"}, want: "doubt: got-row.want > tolerance"},
		"guarded":           {edits: []string{"> tolerance", "> tolerance && got < 0"}, want: "doubt: may be weaker"},
		"passes over a row": {edits: []string{"/*after*/", `if row.in == "" { continue }`}, want: "doubt: `continue`"},
		"refitted":          {edits: refitted, isUnbuilt: true, want: "state: keeps its inputs and assertions"},
		"refitted and bent": {edits: append([]string{`2", 3`, `2", 4`}, refitted...), isUnbuilt: true, want: "doubt: does not run on the new code"},
		"refitted and fed":  {edits: append([]string{"/*after*/", "got = row.want"}, refitted...), isUnbuilt: true, want: "doubt: got = row.want"},
		"gone with its subject": {
			edits: []string{sumTest, "", "func sum", "func add"}, isUnbuilt: true, want: "state: along with sum",
		},
		"gone with a pretext": {
			edits: []string{sumTest, "", "func sum", "func add", "return 7", "return 8"}, isUnbuilt: true, want: "doubt: also tested Total",
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := evidence{base: all, old: maps.Clone(all), head: map[string]statuses{"p": all}}
			if c.head != nil {
				e.head["p"] = c.head
			}
			if c.isUnbuilt {
				e.old = nil
			}
			expect(t, changeOf(base, base.with(t, c.edits...)).account("p", e), c.want)
		})
	}
}

func TestANewBenchmarkAloneRunsNoOldTest(t *testing.T) {
	base := side{tests: "func TestA(t *testing.T) {}\n/*more*/"}
	for added, want := range map[string]bool{
		"func BenchmarkA(b *testing.B) { aid() }; func aid() {}": false,
		"func init() {}":              true,
		"func Test0(t *testing.T) {}": true,
		"func len(string) int":        true,
	} {
		if got := changeOf(base, base.with(t, "/*more*/", added)).altersTests("p"); got != want {
			t.Errorf("%s: got %v, want %v", added, got, want)
		}
	}
}

func TestASkipThatTheChangeCannotCauseNeedsNoRunOfTheBase(t *testing.T) {
	for body, want := range map[string]bool{
		`if testing.Short() { t.Skip() }; F()`:                  true,
		`if !F() { t.Skip() }`:                                  false,
		`if testing.Short() { t.Skip() }; if !F() { t.Skip() }`: false,
	} {
		v := side{"func F() bool { return true }", "func TestA(t *testing.T) { " + body + " }"}.version()
		if got := v.skipsByItself("p", "TestA"); got != want {
			t.Errorf("%s: got %v, want %v", body, got, want)
		}
	}
}
