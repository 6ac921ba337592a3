package symbol

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const taggedShape = `[go.shape.struct { main.a [2]string; main.b a.io/y%2ev3.T "x:\"a]/b.c(%\"" }]`

// symbols are in the forms that `go tool nm` and stacks show.
var symbols = []struct {
	symbol          string
	name            Name
	short, asCalled string
}{
	{"main.f", Name{"main", "f"}, "main.f", "main.f"},
	{"time.Time.Unix", Name{"time", "Time.Unix"}, "time.Time.Unix", "time.Time.Unix"},
	{"net/http.(*conn).serve.func1", Name{"net/http", "conn.serve.func1"},
		"http.(*conn).serve.func1", "http.(*conn).serve.func1"},
	{"a.io/x.(*T).P-fm", Name{"a.io/x", "T.P-fm"}, "x.(*T).P-fm", "x.(*T).P-fm"},
	{"a.io/x.F.(*T).M.func2", Name{"a.io/x", "F.T.M.func2"}, "x.F.(*T).M.func2", "x.F.(*T).M.func2"},

	{"a.io/x.Map[go.shape.[]b.io/y.T]", Name{"a.io/x", "Map"}, "x.Map[...]", "x.Map"},
	{"a.io/x.(*Set[go.shape.int]).Add", Name{"a.io/x", "Set.Add"}, "x.(*Set[...]).Add", "x.(*Set).Add"},
	{"a.io/x.Set[...].Len", Name{"a.io/x", "Set.Len"}, "x.Set[...].Len", "x.Set.Len"},
	{"a.io/x.(*S[go.shape.int]).Add.Inl[go.shape.int].func2", Name{"a.io/x", "S.Add.Inl.func2"},
		"x.(*S[...].func2", "x.(*S).Add.Inl.func2"},
	{"a.io/x.G" + taggedShape + ".Inl" + taggedShape + ".func1", Name{"a.io/x", "G.Inl.func1"},
		"x.G[...].func1", "x.G.Inl.func1"},
	{"a.io/x.G[cut short", Name{"a.io/x", "G[cut short"}, "x.G[cut short", "x.G[cut short"},

	{"math/rand/v2.IntN", Name{"math/rand/v2", "IntN"}, "rand/v2.IntN", "rand.IntN"},
	{"k8s.io/core/v1.F", Name{"k8s.io/core/v1", "F"}, "core/v1.F", "v1.F"},
	{"gopkg.in/yaml%2ev3.(*parser).parse", Name{"gopkg.in/yaml.v3", "parser.parse"},
		"yaml.v3.(*parser).parse", "yaml.(*parser).parse"},
	{"gopkg.in/yaml.v3.Unmarshal", Name{"gopkg.in/yaml.v3", "Unmarshal"}, "yaml.v3.Unmarshal", "yaml.Unmarshal"},
	{"a.io/go-isatty.F", Name{"a.io/go-isatty", "F"}, "go-isatty.F", "isatty.F"},

	{"memeqbody", Name{"", "memeqbody"}, "memeqbody", "memeqbody"},
	{"type:.eq.io/fs.PathError", Name{"", "type:.eq.io/fs.PathError"},
		"type:.eq.io/fs.PathError", "type:.eq.io/fs.PathError"},
	{"type:.hash.[2]string", Name{"", "type:.hash.[2]string"}, "type:.hash.[...]string", "type:.hash.[2]string"},
	{"", Name{}, "", ""},
}

func TestEachFormOfSymbolIsParsedAndShown(t *testing.T) {
	for _, c := range symbols {
		if got := Parse(c.symbol); got != c.name {
			t.Errorf("Parse(%s) = %#v, want %#v", c.symbol, got, c.name)
		}
		if got := Short(c.symbol); got != c.short {
			t.Errorf("Short(%s) = %s, want %s", c.symbol, got, c.short)
		}
		if got := AsCalled(c.symbol); got != c.asCalled {
			t.Errorf("AsCalled(%s) = %s, want %s", c.symbol, got, c.asCalled)
		}
	}
}

func TestASymbolCanBeCutDownToItsLastPart(t *testing.T) {
	for symbol, want := range map[string][2]string{
		"gopkg.in/yaml%2ev3.(*parser).parse": {"(*parser).parse", "parse"},
		"a.io/x.Map[go.shape.[]b.io/y.T]":    {"Map[...]", "Map"},
		"memeqbody":                          {"memeqbody", "memeqbody"},
	} {
		if got := [2]string{Unqualified(symbol), Parse(symbol).Last()}; got != want {
			t.Errorf("%s is cut down to %q, want %q", symbol, got, want)
		}
	}
}

func TestWhatTheCompilerMakesOfADeclarationIsWithinIt(t *testing.T) {
	declaration := Name{"p", "T.M"}
	type kind struct{ within, closure, ownClosure, initialiser bool }
	for symbol, want := range map[string]kind{
		"p.(*T).M":            {within: true},
		"p.T.M-fm":            {within: true},
		"p.T.M-range1":        {within: true},
		"p.T.M.gowrap1":       {within: true},
		"p.T.M.deferwrap2":    {within: true},
		"p.T.M.func2-range1":  {within: true},
		"p.(*T[...]).M.func1": {within: true, closure: true, ownClosure: true},
		"p.T.M.func1.2":       {within: true, closure: true, ownClosure: true},
		"p.T.M.Inlined.func3": {within: true, closure: true},
		"q.T.M.func1":         {closure: true},
		"p.T.More":            {},
		"p.func1":             {},
		"p.initial":           {},
		"p.init":              {initialiser: true},
		"p.init.0":            {initialiser: true},
		"p.map.init.0":        {initialiser: true},
		"p.init.func1.1":      {initialiser: true, closure: true},
		"p.glob..func1":       {initialiser: true, closure: true},
	} {
		n := Parse(symbol)
		got := kind{n.IsWithin(declaration), n.IsClosure(), n.IsClosureOf(declaration), n.IsInitialiser()}
		if got != want {
			t.Errorf("%s is %+v, want %+v", symbol, got, want)
		}
	}
}

type set[K any] struct{}

//go:noinline
func (*set[K]) method() string { return caller() }

//go:noinline
func (*set[K]) literal() func() string {
	return func() string { return caller() } //nolint:gocritic // the literal is what is named
}

//go:noinline
func (*set[K]) loop() (symbol string) {
	for range slices.Values([]int{1}) {
		symbol = caller()
	}
	return symbol
}

//go:noinline
func caller() string {
	pc, _, _, _ := runtime.Caller(1)
	return runtime.FuncForPC(pc).Name()
}

var variable = func() string { return caller() } //nolint:gocritic // the literal is what is named

func TestTheSymbolsOfThisBinaryAreUnderstood(t *testing.T) {
	here, s := reflect.TypeFor[Name]().PkgPath(), new(set[[]Name])
	for _, c := range []struct {
		symbol, declaration string
		isClosure           bool
	}{
		{s.method(), "set.method", false},
		{s.literal()(), "set.literal", true},
		{s.loop(), "set.loop", false},
		{runtime.FuncForPC(reflect.ValueOf(Name{}.String).Pointer()).Name(), "Name.String", false},
		{variable(), "init", true},
	} {
		if n := Parse(c.symbol); !n.IsWithin(Name{here, c.declaration}) || n.IsClosure() != c.isClosure {
			t.Errorf("%s is parsed as %#v, want %+v", c.symbol, n, c)
		}
	}
}

func TestRuntimeAndTestingGoByTheWholeImportPath(t *testing.T) {
	for symbol, want := range map[string][2]bool{
		"runtime.mallocgc":                        {true, false},
		"internal/runtime/maps.(*Map).Put":        {true, false},
		"testing.(*B).runN":                       {false, true},
		"testing/internal/testdeps.TestDeps.Stop": {false, true},
		"runtime/pprof.Do":                        {},
		"runtime.example.com/api.F":               {},
		"testing/iotest.ErrReader":                {},
		"mytesting.F":                             {},
	} {
		if got := [2]bool{IsRuntime(symbol), IsTesting(symbol)}; got != want {
			t.Errorf("%s is of the runtime and of testing: %v, want %v", symbol, got, want)
		}
	}
}

func TestAPathWithNoHostIsOnlyPerhapsStandard(t *testing.T) {
	for path, want := range map[string][2]bool{
		"net/http":   {true, true},
		"shop/cart":  {false, true},
		"go.dev/fmt": {false, false},
	} {
		if got := [2]bool{IsStandard(path), MayBeStandard(path)}; got != want {
			t.Errorf("%s is, and may be, standard: %v, want %v", path, got, want)
		}
	}
}

func TestAPackageIsNamedWithoutItsVersions(t *testing.T) {
	for _, folder := range []string{
		"yaml", "/src/yaml", "gopkg.in/yaml.v3", "/mod/gopkg.in/yaml.v3@v3.0.1", "/src/go-yaml",
		"a.io/yaml/v2@v2.1.0", "/home/u@vpn/mod/a.io/b@v1.0.0/yaml",
	} {
		if got := PackageName(folder); got != "yaml" {
			t.Errorf("PackageName(%s) = %s, want yaml", folder, got)
		}
	}
}

func TestAnInlinedClosureIsTracedToItsFunction(t *testing.T) {
	for want, frame := range map[string]Frame{
		"strings.splitSeq":  {Function: "main.count.SplitSeq.splitSeq.func1", File: "/go/src/strings/iter.go"},
		"slices.Values":     {Function: "main.sum[int].Values[[]int,int].func1", File: "slices/iter.go"},
		"a.io/x.F.g.func1":  {Function: "a.io/x.F.g.func1", File: "a.io/x@v1.0.0/x.go"},
		"main.handle.func1": {Function: "main.handle.func1", File: "/app/main.go"},
	} {
		if got := frame.Origin(); got != want {
			t.Errorf("%v comes from %s, want %s", frame, got, want)
		}
	}
}

func TestADeclarationIsNamedAsItsSymbolIsParsed(t *testing.T) {
	const source = `package p
func F() {}
func (T) M() {}
func (t *Tree[K, V]) Search() {}
func (t (*T)) InParentheses() {}
func () NoReceiver() {}
var a, b = 1, 2`
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for n := range ast.Preorder(file) {
		if name := DeclaredName(n); name != "" {
			got = append(got, name)
		}
	}
	want := []string{"F", "T.M", Parse("p.(*Tree[...]).Search").Local, "T.InParentheses", "NoReceiver", "a"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommonSymbolsAreReadWithoutAllocating(t *testing.T) {
	const method, generic = "net/http.(*conn).serve.func1", "a.io/x.(*Set[go.shape.int]).Add"
	allocations := testing.AllocsPerRun(10, func() {
		_, _, _, _ = Package(method), Package(generic), Short(method), Parse("time.Time.Unix")
		_, _ = IsRuntime("runtime.mallocgc"), IsTesting(generic)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range symbols {
		f.Add(c.symbol)
	}
	f.Fuzz(func(t *testing.T, symbol string) {
		name := Parse(symbol)
		if name.Package != Package(symbol) || !name.IsWithin(name) || name.IsClosureOf(name) {
			t.Errorf("%q is parsed as %#v", symbol, name)
		}
		if elided := Elide(symbol); Elide(elided) != elided || !strings.HasSuffix(Unescape(elided), Short(symbol)) {
			t.Errorf("%q is elided as %q, and is %q for short", symbol, elided, Short(symbol))
		}
		_, _ = name.Last(), Unqualified(symbol)
		_, _, _ = name.IsInitialiser(), AsCalled(symbol), Frame{Function: symbol, File: symbol}.Origin()

		// Whatever a struct's tag holds, it has no part in the name.
		tag := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(symbol)
		generic := `a.io/x.(*T[go.shape.struct { F int "` + tag + `" }]).M`
		if got := Parse(generic); got != (Name{"a.io/x", "T.M"}) {
			t.Errorf("%s is parsed as %#v", generic, got)
		}
	})
}
