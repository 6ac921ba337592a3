package explain

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

func TestSetupIsWhatPrecedesTheLoop(t *testing.T) {
	const src = `package p

func BenchmarkPlain(b *testing.B) {
	data := load() // set-up
	step := func() {
		use(data)
	}
	for i := 0; i < b.N; i++ {
		step()
	}
}

func BenchmarkParallel(b *testing.B) {
	data := load() // set-up
	b.RunParallel(func(pb *testing.PB) {
		own := clone(data) // set-up
		for pb.Next() {
			use(own)
		}
	})
}

func BenchmarkOneLine(b *testing.B) { data := load(); for b.Loop() { use(data) } }

func BenchmarkHelper(b *testing.B) {
	loopIn(b)
	b.ReportMetric(total/float64(b.N), "x/op")
}

func BenchmarkSized(b *testing.B) {
	work(b.N)
	for range b.N {
	}
}
`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p_test.go", src, 0)
	if err != nil {
		t.Fatal(err)
	}
	setup := setupLines(file, func(pos token.Pos) int { return fset.Position(pos).Line })
	for i, line := range strings.Split(src, "\n") {
		if want := strings.HasSuffix(line, "// set-up"); setup[i+1] != want {
			t.Errorf("set-up is %v for %q", setup[i+1], line)
		}
	}
}
