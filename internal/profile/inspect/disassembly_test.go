package inspect

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/prof"
)

// A tally is a profile with a sample for each call of add, at its caller.
type tally struct{ *pprof.Profile }

//go:noinline
func (t tally) add() { t.Add(new(int), 2) }

func guest(t tally) { t.add() }

//go:noinline
func heavyHost(t tally) {
	for range 9 {
		t.add()
	}
	guest(t)
}

//go:noinline
func lightHost(t tally) {
	for range 3 {
		guest(t)
	}
}

func TestAnInlinedFunctionIsMarkedInItsHostsAndRanksThem(t *testing.T) {
	self, err := os.Executable()
	if err != nil || runtime.GOOS != "linux" || testing.CoverMode() != "" {
		t.Skip("it needs a profile that names its binary, and code that inlines as usual")
	}
	counts := tally{pprof.NewProfile(t.TempDir())} // a name that no other run has
	heavyHost(counts)
	lightHost(counts)
	var data bytes.Buffer
	if err := counts.WriteTo(&data, 0); err != nil {
		t.Fatal(err)
	}
	p, err := prof.Parse(data.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	subject := (&Library{[]string{filepath.Dir(self)}}).Subject("self", p, nil)
	view, err := subject.View(prof.Query{})
	if err != nil {
		t.Fatal(err)
	}
	d, err := subject.Disassemble(view, func(name string) bool { return strings.HasSuffix(name, ".guest") })
	if err != nil || len(d.Routines) != 2 {
		t.Fatalf("got %d routines, %v", len(d.Routines), err)
	}
	for i, want := range []struct {
		host string
		cost float64
	}{{"inspect.lightHost", 3}, {"inspect.heavyHost", 1}} {
		r := d.Routines[i]
		var marked float64
		for _, passage := range r.Passages {
			for _, in := range passage.Instructions {
				if in.Inlined {
					marked += in.Total
				}
			}
		}
		if symbol.Short(r.Name) != want.host || marked != want.cost || !slices.Equal(r.Inlined, []string{symbol.Package(r.Name) + ".guest"}) {
			t.Errorf("routine %d is %s, with %v of %q; want %+v", i, r.Name, marked, r.Inlined, want)
		}
	}
}
