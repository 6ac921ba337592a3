package prof

import (
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/symbol"
)

func TestElidedTypesCompareWithEveryInstance(t *testing.T) {
	shaped := cpuProfile(t, 0, "p.F[go.shape.int] 1", "p.F[go.shape.string] 2", "p.G[go.shape.int] 4")
	vague := cpuProfile(t, 0, "p.F[...] 5")
	if got, want := folded(t, mustView(t, shaped, vague, Query{})), "p.F[...] 5 3\np.G[go.shape.int] 0 4\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := folded(t, mustView(t, shaped, shaped, Query{})); strings.Count(got, "go.shape") != 3 {
		t.Errorf("instances that both sides name were joined: %q", got)
	}
}

func TestFilesCompareWhereverTheyWereBuilt(t *testing.T) {
	builtIn := func(dir string) *Profile {
		return cpuProfile(t, 0, "a.F 1", "b.F 2").Revised(Revision{Rename: func(function, _ string) (string, string) {
			return function, dir + symbol.Package(function) + "/same.go"
		}})
	}
	for _, by := range []string{ByLine, ByFile} {
		rows := mustView(t, builtIn("/ci/2/"), builtIn("/ci/1/"), Query{By: by}).Top().Functions
		if len(rows) != 2 || rows[0].Cost != rows[0].Base || rows[1].Cost != rows[1].Base {
			t.Errorf("by %s: %+v, want two rows with no change", by, rows)
		}
	}
}
