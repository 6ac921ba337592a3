package facts_test

import (
	"go/types"
	"testing"

	"github.com/whet/whet/internal/gocode/facts"
)

const (
	onWindows = otherFile + "p_windows.go --\n"
	inTests   = otherFile + "p_test.go --\n"
)

func TestAPortableConstantIsTheSameInEveryBuild(t *testing.T) {
	table{
		yes: []string{`_ = «1 + len("ab")»`, `_ = «math.MaxInt32»`, `const ( y = iota; z ); _ = «z»`},
		no: []string{
			`_ = «math.MaxInt»`, `_ = «strconv.IntSize»`, `_ = «^uint(0)»`, `_ = «unsafe.Sizeof(n)»`,
			`_ = «runtime.GOOS»`, `_ = «os.PathSeparator»`, `_ = «len(arr)»`,
			`const ( y = strconv.IntSize + iota; z ); _ = «z»`,
			"const y = 1; const z = y\nfunc f() { _ = «z» }" + onWindows + "const y = 2",
		},
	}.run(t, func(c code) bool { return c.Portable(c.expr(0)) })
}

func TestNeverEmptyHoldsInEveryBuild(t *testing.T) {
	table{
		yes: []string{`_ = «","»`, `_ = «string(os.PathSeparator)»`},
		no: []string{
			`_ = «""»`, `_ = «s»`, "const z = `\\r`\nfunc f() { _ = «z» }" + onWindows + `const z = ""`,
		},
	}.run(t, func(c code) bool { return c.NeverEmpty(c.expr(0)) })
}

func TestAPortableTypeIsTheSameInEveryBuild(t *testing.T) {
	const word, otherWord = "type word = int32\n", onWindows + "type word = int64"
	table{
		yes: []string{
			`_ = «p.a»`, `_ = «strings.Fields(s)[0]»`, word + "func f(w []word) { _ = «len(w)» }" + otherWord,
		},
		no: []string{
			`_ = «syscall.Getpid()»`,
			word + "func f(w word) { z := w + 1; _ = «z» }" + otherWord,
			word + "func f(w []word) { for _, z := range w { _ = «z» } }" + otherWord,
			word + "func f(z struct{ w word }) { _ = «z.w» }" + otherWord,
			word + "func f(w word) { _ = «max(w, 1)» }" + otherWord,
			"func g() int32; func f() { _ = «g()» }" + onWindows + "func g() int64",
		},
	}.run(t, func(c code) bool { return c.PortableType(c.expr(0)) })
}

func TestANameIsFreeInThePackageIfNoBuildHasIt(t *testing.T) {
	table{
		yes: []string{`«n++»`, `var y struct{ z int }; «y.z++»`, `«n++»` + inTests + "func g() { z := 1 }"},
		no: []string{
			`«n++»; { z := 1 }`, "var z int\nfunc f() { «return» }", `«n++»` + inTests + "var z int",
			`«n++»` + onWindows + "func z() {}", `«n++»` + onWindows + `import "example.com/z"; var _ = z.A`,
		},
	}.run(t, func(c code) bool { return c.FreeInPackage("z") })
}

func TestHidesSeesAPredeclaredNameRedeclaredAnywhere(t *testing.T) {
	table{
		yes: []string{`«n++»; { min := 1 }`, "func min() {}; func f() { «return» }", `«n++»` + inTests + "var min int"},
		no:  []string{`_ = «min(n, k)»`},
	}.run(t, func(c code) bool { return c.Hides("min") })
}

func TestAnInternalObjectHasNoUseOutOfView(t *testing.T) {
	table{
		yes: []string{`_ = «global»`},
		no:  []string{"var Z int\nfunc f() { _ = «Z» }", `_ = «global»` + inTests + "func init() { global++ }"},
	}.run(t, func(c code) bool { return c.Internal(c.variable()) })
}

func TestHasMethodLooksInOtherBuilds(t *testing.T) {
	table{
		yes: []string{`_ = «os.ModeDir»`, `_ = «v»` + inTests + "func (T) String() string"},
		no:  []string{`_ = «v»`, `_ = «n»`},
	}.run(t, func(c code) bool { return c.HasMethod(c.Info.TypeOf(c.expr(0)), "String") })
}

func TestStartupSaysWhetherANewVariableIsReadyInTime(t *testing.T) {
	const (
		function = "\nfunc f() int { «return unknown()» }\n"
		method   = "\nfunc (T) m() int { «return 1» }\n"
	)
	answers(t, map[string]facts.Startup{
		function:                                         facts.Ordered,
		"var y = f()" + function:                         facts.Ordered,
		"var y = f(); var z = 1" + function:              facts.Ordered,
		function + "var y = f(); var z = unknown()":      facts.Ordered,
		"var y = f(); var z = unknown()" + function:      facts.Reordered,
		"var y = interface{ m() int }(T{}).m()" + method: facts.Hidden,
		function + onWindows + "var y = f()":             facts.Hidden,
		function + inTests + "var y = f()":               facts.Ordered,

		"var y = f() + w; var z = f(); var w = 1" + function: facts.Reordered,
	}, func(c code) facts.Startup { return c.Startup() })
}

func TestOnlyTypesWithoutNaNEqualThemselves(t *testing.T) {
	table{
		yes: []string{`_ = «s»`, `_ = «v»`, `func f[K ~int | ~string](k K) { _ = «k» }`},
		no: []string{
			`_ = «x»`, `_ = «i»`, `_ = «[1]struct{ x complex64 }{}»`, `func f[K comparable](k K) { _ = «k» }`,
			`func f[K ~int | ~float64](k K) { _ = «k» }`,
		},
	}.run(t, func(c code) bool { return facts.EqualsItself(c.Info.TypeOf(c.expr(0))) })
}

func TestMadeOfLooksIntoStructsAndArraysOnly(t *testing.T) {
	table{
		yes: []string{`_ = «arr»`, `_ = «struct{ a [2]uint8 }{}»`},
		no:  []string{`_ = «xs»`, `_ = «v»`, `_ = «x»`, `_ = «struct{ _ int }{}»`},
	}.run(t, func(c code) bool { return facts.MadeOf(c.Info.TypeOf(c.expr(0)), types.IsInteger) })
}

func TestSameComparesObjectsAndNotNames(t *testing.T) {
	table{
		yes: []string{`_ = «p.a» + «(p.a)»`},
		no:  []string{`_ = «p.a» + «q.a»`, `_ = «n»; { n := 1; _ = «n» }`, `_, _ = «[]int{1}», «[]int{2}»`},
	}.run(t, func(c code) bool { return c.Same(c.expr(0), c.expr(1)) })
}

func TestCallMatchesOnlyWhereArgumentsAreInTheirPlaces(t *testing.T) {
	table{
		yes: []string{`«strings.Split(s, s)»`, `var w bytes.Buffer; «w.Write(b)»`},
		no: []string{
			`var pair func() (string, string); «strings.Split(pair())»`, `«(*bytes.Buffer).Write(nil, b)»`,
			`var strings struct{ Split func(string, string) }; «strings.Split(s, s)»`,
		},
	}.run(t, func(c code) bool { return c.Call(c.expr(0), "strings.Split", "(*bytes.Buffer).Write") != nil })
}
