package source

import (
	"testing"

	"github.com/whet/whet/internal/gocode/symbol"
)

const store = `package store

func (s *Store[K]) Get() {
	each(func() {
	})
}

func inAssembly()

//go:linkname badGet example.com/store.(*Store).Get
func badGet()

func Put() {}

//go:linkname otherPut example.com/other.Put
func otherPut() {}
`

func TestDriftIsSeenOnlyInAFileThatChanged(t *testing.T) {
	const get, closure, put = "example.com/store.(*Store[go.shape.int]).Get", "example.com/store.(*Store[go.shape.int]).Get.func1", "example.com/store.Put"
	for _, c := range []struct {
		name, symbol      string
		get, closure, put int // where they started
		want              Drift
	}{
		{"unchanged", get, 3, 4, 13, Drift{}},
		{"unchanged closure", closure, 3, 4, 13, Drift{}},
		{"linked to another package", "example.com/other.Put", 3, 4, 13, Drift{}},
		{"lines added above", closure, 1, 2, 11, Drift{Moved: 2}},
		{"lines added within", get, 3, 4, 12, Drift{Resized: true}},
		{"closure moved", closure, 3, 5, 13, Drift{Lost: true}},
		{"no start lines", closure, 0, 0, 0, Drift{}},
	} {
		starts := NewStarts([]symbol.Frame{
			{Function: get, File: "store.go", Line: c.get},
			{Function: closure, File: "store.go", Line: c.closure},
			{Function: put, File: "store.go", Line: c.put},
			{Function: "example.com/store.inAssembly", File: "store_amd64.s", Line: 90},
			{Function: "example.com/other.Put", File: "store.go", Line: 16},
		})
		if got := Parse([]byte(store)).Drift(c.symbol, starts); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
