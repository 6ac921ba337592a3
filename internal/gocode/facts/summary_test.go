package facts_test

import (
	"go/ast"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/facts"
)

func TestWritesToOwnMemoryAreNotSeenByTheCaller(t *testing.T) {
	const call = `; func f() { «g(nil)» }`
	table{
		yes: []string{
			`func g(xs []int) (ys []int) { for _, x := range xs { ys = append(ys, x) }; return }` + call,
			`func g(xs []int) []int { ys := make([]int, len(xs)); copy(ys, xs); ys[0]++; sort.Ints(ys); return ys }` + call,
			`func g(b []byte) string { var sb strings.Builder; sb.Write(b); fmt.Fprint(&sb, 1); return sb.String() }` + call,
			`func g(p *T) *T { q := &T{next: p}; q.a = 1; return q }` + call,
			`func g(p *T) *int { return &p.a }` + call,
		},
		no: []string{
			`func g(xs []int) { ys := make([]int, 1); ys = xs; ys[0] = 1 }` + call,
			`func g(xs []int) { var ys []int; p := &ys; *p = xs; ys[0] = 1 }` + call,
			`func g(xs []int) { ys := xs[:0]; ys = append(ys, 1) }` + call,
			`func g(xs []int) { rows := [][]int{xs}; rows[0][0] = 1 }` + call,
			`func g(rows [][]int) { var ys []int; for _, ys = range rows {}; ys[0] = 1 }` + call,
			`func g(m map[int][]int) { var ys, _ = m[0]; ys[0] = 1 }` + call,
			`func g(p *T) { q := &T{next: p}; q.next.a = 1 }` + call,
			`func g(p *T) { e := &Outer{T: p}; e.a = 1 }` + call,
			`func g(p *T) { a := &p.a; *a = 1 }` + call,
			`func g(p *T) { copy(p.arr[:], []int{1}) }` + call,
			`func g(p *bytes.Buffer) { b := new(bytes.Buffer); *b = *p; b.WriteByte(1) }` + call,
			`func g(p *bytes.Buffer) { b := *p; b.WriteByte(1) }` + call,
			`func g(i any) { var b bytes.Buffer; fmt.Fprint(&b, i) }` + call,
		},
	}.run(t, func(c code) bool { return c.Pure(c.node(0)) })
}

func TestSummariesLeaveOutWhatCannotShow(t *testing.T) {
	answers(t, map[string]facts.Effect{
		`func g(s string) string { var b strings.Builder; b.WriteString(s); return b.String() }; func f() { «g("")» }`: 0,
		`func g(s string) (n int) { for i := 0; i < len(s); i++ { n += int(s[i]) }; return }; func f() { «g("")» }`:    0,
		`func g(n int) { for i := 0; i < n; i++ { n++ } }; func f() { «g(1)» }`:                                        panics,
		`func g(n int) int { return len(make([]int, n)) }; func f() { «g(1)» }`:                                        panics,
		`func g(s string) []byte { return []byte(s) }; func f() { «g("")» }`:                                           varies,
		`func g(xs ...int) []int { return xs }; func f() { «g(1)» }`:                                                   varies,
		`func g() []byte { var b bytes.Buffer; return b.Bytes() }; func f() { «g()» }`:                                 varies,
		`func g(b []byte) string { return string(b) }; func f() { «g(nil)» }`:                                          varies,
		`func g() int { for k := range map[int]int{1: 1, 2: 2} { return k }; return 0 }; func f() { «g()» }`:           varies,
		`func g() { var m map[int]int; m[0] = 1 }; func f() { «g()» }`:                                                 panics,
	}, func(c code) facts.Effect { return c.Effects(c.node(0)) })
}

func TestKeepsInputsFollowsCalls(t *testing.T) {
	const get = `func get(p *T) int { return p.a }; `
	table{
		yes: []string{
			`_ = «fmt.Sprint(n)»; «unknown()»`,
			`_ = «strings.Fields(s)»; «unknown()»`,
			`_ = «string(b)»; «xs[0] = 1»`,
			`_ = «m[s]»; «n++»`,
			get + `func f(p *T) { _ = «get(p)»; «p.b++» }`,
		},
		no: []string{
			`_ = «fmt.Sprint(n)»; «n++»`,
			`_ = «fmt.Sprint(xs)»; «ys[0] = 1»`,
			`_ = «string(b)»; «b[0] = 1»`,
			`_ = «m[s]»; «delete(m, s)»`,
			`_ = «len(m)»; «m[s] = 1»`,
			`_ = «p.Get()»; «q.a = 1»`,
			get + `func f(p, q *T) { _ = «get(p)»; «q.a++» }`,
			get + `func f(p *T) { _ = «get(p)»; «unknown()» }`,
			`func g() int { return global }; func f() { _ = «g()»; «global++» }`,
			`func g(xs []int) (n int) { for _, x := range xs { n += x }; return }; func f(xs []int) { _ = «g(xs)»; «xs[0]++» }`,
		},
	}.run(t, func(c code) bool { return c.Region(c.stmt(1)).KeepsInputs(c.expr(0)) })
}

func TestCallsIntoOtherPackagesHaveTheEffectsOfTheirSource(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod": "module m\ngo 1.24",
		"p.go":   "package p\nimport \"m/a\"\nfunc f() { a.Twice(1); a.Count(); a.Tagged(); a.ViaTagged(); a.Get().Half(); a.Print() }",
		"a/a.go": "package a\nimport \"m/b\"\nvar n int\nfunc Twice(n int) int { return b.Sum(n, n) }\n" +
			"func Count() { n++ }\nfunc ViaTagged() { Tagged() }\nfunc Get() b.N { return 1 }",
		"a/tagged.go": "//go:build !other\n\npackage a\nfunc Tagged() {}",
		"a/print.go":  "package a\nimport \"fmt\"\ntype K int\nfunc Print() string { return fmt.Sprint(K(1)) }",
		"a/other.go":  "//go:build other\n\npackage a\nfunc (K) String() string { n++; return \"\" }",
		"b/b.go":      "package b\ntype N int\nfunc (n N) Half() N { return n / 2 }\nfunc Sum(x, y int) int { return x + y }",
	} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(dir, name), text)
	}
	config := &packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir, Env: append(os.Environ(), "GOWORK=off")}
	pkgs, err := packages.Load(config, ".")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatalf("load: %v", err)
	}
	check := func(want ...bool) {
		t.Helper()
		p, err := facts.Index(pkgs[0])
		if err != nil {
			t.Fatal(err)
		}
		for i, stmt := range p.Funcs[0].Body.List {
			if got := p.Pure(stmt.(*ast.ExprStmt).X); got != want[i] {
				t.Errorf("got %t for %s", got, p.Funcs[0].File.Text(stmt))
			}
		}
	}
	check(true, false, false, false, true, false)
	write(t, filepath.Join(dir, "b/b.go"), "package b\ntype N int\nfunc (n N) Half() N { return n }\nfunc Sum(x, y int) int { print(); return x }")
	check(false, false, false, false, true, false)
}

func TestDroppingAVariableMayLetAnInitialiserRunSooner(t *testing.T) {
	answers(t, map[string]facts.Startup{
		"var first = f()\nvar second = unknown()\nvar v = 1\nfunc f() int { return unknown(«v») }": facts.Reordered,
		"var v = 1\nvar first = f()\nvar second = unknown()\nfunc f() int { return unknown(«v») }": facts.Ordered,

		"var first = func() int { return unknown(«v») }()\nvar second = unknown()\nvar v = 1\nfunc f() {}": facts.Reordered,
		"var v = 1\nvar first = func() int { return unknown(«v») }()\nvar second = unknown()\nfunc f() {}": facts.Ordered,
		"var first = f() + v\nvar second = f()\nvar v = 1\nfunc f() int { return unknown(«v») }":           facts.Reordered,
	}, func(c code) facts.Startup { return c.StartupWithout(c.variable()) })
}
