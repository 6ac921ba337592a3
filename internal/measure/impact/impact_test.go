package impact

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/workspace"
)

// program puts the source in package m's test file. "lib:" starts that of package lib.
func program(source string) workspace.Program {
	own, lib, _ := strings.Cut(source, "lib:")
	file := func(name, text string) []workspace.SourceFile {
		return []workspace.SourceFile{{Name: name, Text: []byte(text)}}
	}
	return workspace.Program{Path: "m", Packages: map[string]workspace.ProgramPackage{
		"m":             {Name: "m", Own: true, Files: file("m_test.go", "package m\n"+own)},
		"x/lib":         {Name: "lib", Own: true, Files: file("lib.go", "package lib\n"+lib)},
		"strings":       {Name: "strings", Standard: true},
		"bytes":         {Name: "bytes", Standard: true},
		"runtime/debug": {Name: "debug", Standard: true},
	}}
}

// Each source has «old|new» where its versions differ.
func versions(source string) (both [2]workspace.Program) {
	before, rest, _ := strings.Cut(source, "«")
	choice, after, _ := strings.Cut(rest, "»")
	old, changed, _ := strings.Cut(choice, "|")
	return [2]workspace.Program{program(before + old + after), program(before + changed + after)}
}

func TestAChangeAffectsTheBenchmarksThatCanReachIt(t *testing.T) {
	const a, b = "\nfunc BenchmarkA() { a() }\n", "\nfunc BenchmarkB() { b() }\n"
	for name, c := range map[string]struct{ source, want string }{
		"a rare callee":           {"func a() { if rare() { flush() } }; func flush() { «1|2» }; func b() {}", "A"},
		"comments and layout":     {"func a() { f(«1| /* one */ 1\t») }; func b() {}", ""},
		"a comment above":         {"«|// a is new\n»func a() {}; func b() {}", ""},
		"a directive":             {"func b() {}\n«|//go:noinline\n\n»func a() {}", "A"},
		"a constant":              {"const n = «1|2»; const m = n; func a() { f(m) }; func b() {}", "A"},
		"a constant in a series":  {"const (x = iota; «|y;» z; w); func a() { f(w) }; func b() { f(x) }", "A"},
		"a field":                 {"type T struct{ «|pad [99]int;» n int }; func a() { f(T{}) }; func b() {}", "A"},
		"a method for libraries":  {"type T int; func (T) String() { «1|2» }; func a() { print(T(1)) }; func b() {}", "A"},
		"a method removed":        {"type T int; «func (T) WriteTo() {};|» func a() { print(T(1)) }; func b() {}", "A"},
		"a method on an alias":    {"type T int; type U = T; func (U) Less() { «1|2» }; func a() { print(T(1)) }; func b() {}", "A"},
		"a private method":        {"type T[E any] int; func (*T[E]) m() { «1|2» }; func a() { T[int]{}.m() }; func b() { f(T[int]{}) }", "A"},
		"a method asked for":      {"type T int; «|func (T) m() {};» func a() { _ = v.(interface{ m() }) }; func b() {}", "A"},
		"a built-in shadowed":     {"«|func min(a, b int) int { return a };» func a() { min(1, 2) }; func b() {}", "A"},
		"another import":          {"import s «\"strings\"|\"bytes\"»; func a() { s.Index() }; func b() {}", "A"},
		"another package":         {"import \"x/lib\"; func a() { lib.F() }; func b() { lib.G() }" + a + b + "lib: func F() { «1|2» }; func G() {}", "A"},
		"a dot import":            {"import . \"x/lib\"; func a() { F() }; func b() { G() }" + a + b + "lib: func F() { «1|2» }; func G() {}", "A"},
		"assembly":                {"import \"x/lib\"; func a() { lib.F() }; func b() { lib.G() }" + a + b + "lib: func F(); func G() {}; var table = «1|2»", "A"},
		"a linkname":              {"//go:linkname a x/lib.f\nfunc a()\nfunc b() {}" + a + b + "lib: func f() { «1|2» }", "A"},
		"a variable's value":      {"var x, y = «1|2», 3; var z = 4; func a() { f(x) }; func b() { f(z) }", "A"},
		"a variable's type":       {"var last «int|any»; func a() { last = 1000 }; func b() {}", "A"},
		"a table that init fills": {"var t, u [9]int; func init() { fill(«1|2») }; func fill(n int) { t[0] = n }; func a() { f(t) }; func b() { f(u) }", "A"},
		"an init removed":         {"var n int; «func init() { n = 1 };|» func a() { f(n) }; func b() {}", "A"},
		"a chain of them":         {"var x, y int; func init() { x = «1|2» }; func init() { y = x }; func a() { f(y) }; func b() {}", "A"},
		"a registry":              {"import \"x/lib\"; var _ = lib.Add(g); func g() { «1|2» }; func a() { lib.Get() }; func b() {}" + a + b + "lib: var r R; func Add(f F) { r.put(f) }; func Get() { r.get() }", "A"},
		"an earlier benchmark":    {"var data []byte; func a() { data = make([]byte, «1|2») }; func b() { f(data) }", "AB"},
		"a copy into a slice":     {"var data [9]byte; func a() { copy(data[1:], «x|y») }; func b() { f(data) }", "AB"},
		"a store to an argument":  {"var d = make([]int, 9); func fill(s []int) { s[0] = «1|2» }; func a() { fill(d) }; func b() { f(d) }", "AB"},
		"a store to a result":     {"var c = &C{}; func get() *C { return c }; func a() { p := get(); p.n = «1|2» }; func b() { f(get()) }", "AB"},
		"a shared input":          {"var in = []int{1}; func a() { f(in, «1|2») }; func b() { f(in) }", "A"},
		"a key deleted":           {"var m M; func a() { delete(m, «1|2») }; func b() { f(m) }", "AB"},
		"a map cleared":           {"var m M; func a() { «|clear(m)» }; func b() { f(m) }", "AB"},
		"a store by assertion":    {"var v any; func a() { v.(*T).n = «1|2» }; func b() { f(v) }", "AB"},
		"a store by a method":     {"import \"x/lib\"; func a() { lib.Put() }; func b() { lib.Get() }" + a + b + "lib: var c C; func Put() { c.Store(«1|2») }; func Get() { c.Load() }", "AB"},
		"inits swapped":           {"var n int; «func init() { n = 1 }; func init() { n = 2 }|func init() { n = 2 }; func init() { n = 1 }»; func a() { f(n) }; func b() {}", "A"},
		"a group's goroutine":     {"func init() { var wg W; «|wg.Go(spin)» }; func a() {}; func b() {}", "AB"},
		"a benchmark's collector": {"import \"runtime/debug\"; func a() { debug.SetGCPercent(«100|5») }; func b() {}", "AB"},
		"a shared sink":           {"var sink int; func a() { sink += «1|2» }; func b() { sink += 3 }", "A"},
		"a goroutine":             {"«|func init() { go spin() };» func a() {}; func b() {}", "AB"},
		"the collector":           {"import \"runtime/debug\"; func TestMain() { debug.SetGCPercent(«100|5») }; func a() {}; func b() {}", "AB"},
		"a blank import":          {"«|import _ \"runtime/debug\";» func a() {}; func b() {}", "AB"},
		"a stateless library":     {"import \"strings\"; var s = strings.Repeat(\"x\", «1|2»); func a() { f(s) }; func b() {}", "A"},
	} {
		if !strings.Contains(c.source, "lib:") {
			c.source += a + b
		}
		both := versions(c.source)
		impact, err := Of(both[0], both[1])
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := ""
		for _, which := range []string{"A", "B"} {
			if impact.Affects("Benchmark" + which) {
				got += which
			}
		}
		if got != c.want {
			t.Errorf("%s: affects %q, want %q", name, got, c.want)
		}
	}
}

func TestAChangeToAnythingButGoAffectsEverything(t *testing.T) {
	for name, change := range map[string]func(*workspace.Program){
		"test data":     func(p *workspace.Program) { p.Settings = "other" },
		"assembly":      func(p *workspace.Program) { p.Packages["x/lib"] = workspace.ProgramPackage{Own: true, Rest: "other"} },
		"a new library": func(p *workspace.Program) { p.Packages["y"] = workspace.ProgramPackage{} },
	} {
		base, head := program("func BenchmarkA() {}"), program("func BenchmarkA() {}")
		change(&head)
		if impact, err := Of(base, head); err != nil || !impact.Affects("BenchmarkA") {
			t.Errorf("%s affects nothing; error %v", name, err)
		}
	}
}

func TestClockReadersAreThoseThatCanTellHowMuchTimeHasPassed(t *testing.T) {
	for source, want := range map[string]bool{
		"func a() { time.Since(start) }":                         true,
		"var ticks = time.Tick(1); func a() { <-ticks }":         true,
		"func a() { rate.NewLimiter() }":                         true,
		"func a() { go fill() }; func fill() { time.Sleep(1) }":  true,
		"func init() { go func() { time.Sleep(1) }() }":          true,
		"func a() { time.Sleep(time.Second) }":                   false,
		"var start = time.Now(); func b() { time.Since(start) }": false,
	} {
		p := program(`import ("time"; "x/rate"); func BenchmarkA() { a() }; ` + source)
		p.Packages["time"] = workspace.ProgramPackage{Name: "time", Standard: true}
		p.Packages["x/rate"] = workspace.ProgramPackage{Name: "rate", Imports: []string{"x/clock"}}
		p.Packages["x/clock"] = workspace.ProgramPackage{Name: "clock", Imports: []string{"time"}}
		if readers, err := ClockReaders(p); err != nil || readers["BenchmarkA"] != want {
			t.Errorf("%s: got %v; error %v", source, readers, err)
		}
	}
}

func TestProvidersAssignWhatAnotherBenchmarkReads(t *testing.T) {
	providers, err := Providers(program(`
var data, lazy []byte
var cache Cache
var sink int
var index = map[int]int{}
func load() []byte { if lazy == nil { lazy = read() }; return lazy }
func BenchmarkEncode() { data = encode() }
func BenchmarkDecode() { sink = int(data[0]) }
func BenchmarkFill() { fill(index) }
func BenchmarkFind() { sink = index[0] }
func BenchmarkPut() { cache.Put() }
func BenchmarkGet() { sink = cache.n }
func BenchmarkLazy() { sink = len(load()) }
func BenchmarkLazyToo() { own := load(); sink = len(own) }`))
	maps.DeleteFunc(providers, func(_ string, provides bool) bool { return !provides })
	if got, want := slices.Sorted(maps.Keys(providers)), []string{"BenchmarkEncode", "BenchmarkFill", "BenchmarkPut"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v; error %v", got, want, err)
	}
}
