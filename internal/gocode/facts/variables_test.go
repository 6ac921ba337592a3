package facts_test

import (
	"go/types"
	"testing"

	"github.com/whet/whet/internal/gocode/facts"
)

func TestAccessIsToTheVariablesOwnStorage(t *testing.T) {
	answers(t, map[string]facts.Access{
		`_ = «n»`:                     facts.Read,
		`«p».a = 1`:                   facts.Read,
		`«xs»[0] = 1`:                 facts.Read,
		`«e».a = 1`:                   facts.Read,
		`_ = «xs»[:]`:                 facts.Read,
		`«p».Set()`:                   facts.Read,
		`«v».Get()`:                   facts.Read,
		`for range «arr» {}`:          facts.Read,
		`k, («n») = 1, 2`:             facts.Write,
		`«n»++`:                       facts.Write,
		`«v».arr[0] = 1`:              facts.Write,
		`for _, «n» = range xs {}`:    facts.Write,
		`select { case «n» = <-ch: }`: facts.Write,
		`_ = &«v».a`:                  facts.Address,
		`_ = «v».arr[:]`:              facts.Address,
		`«v».Set()`:                   facts.Address,
		`_ = «v».Set`:                 facts.Address,
		`unknown(&«n»)`:               facts.Address,

		// A pointer that the callee is done with on return only writes.
		`binary.Read(nil, nil, &«n»)`:                                          facts.Write,
		`func g(p *int) { *p = 1 }; func f(n int) { g(&«n») }`:                 facts.Write,
		`func g(p *int) { *p = 1 }; func f(n int) { go g(&«n») }`:              facts.Address,
		`func g(p *int) { *p = 1 }; func f(n int) { defer g(&«n») }`:           facts.Address,
		`func g(p *int) *int { return p }; func f(n int) { g(&«n») }`:          facts.Address,
		`func g(p *int) { go func() { *p = 1 }() }; func f(n int) { g(&«n») }`: facts.Address,

		// A type parameter may stand for an array.
		`func f[A ~[2]int](a A) { «a»[0] = 1 }`:           facts.Write,
		`func f[A ~[2]int | ~[3]int](a A) { _ = «a»[0] }`: facts.Read,
		`func f[A ~[2]int | ~[3]int](a A) { «a»[0] = 1 }`: facts.Address,
		`func f[A ~[2]int | ~[]int](a A) { _ = &«a»[0] }`: facts.Address,
	}, func(c code) facts.Access { return c.Access(c.expr(0)) })
}

func TestAFixedVariableKeepsItsFirstValue(t *testing.T) {
	table{
		yes: []string{`«z» := 1; _ = z`, `_ = «p»; p.a = 1`, `_ = «xs»; xs[0] = 1`, `_ = func() int { return «n» }`},
		no: []string{
			`_ = «n»; n = 1`, `_ = «v»; v.a++`, `_ = «n»; _ = &n`, `_ = «v»; v.Set()`,
			`_ = «n»; _ = func() { n++ }`, `«z» := 1; z, y := 2, 3`, `«_» = 1`,
			`func f[A ~[2]int | ~[3]int](v struct{ a A }) { _ = «v»; v.a[0] = 1 }`,
		},
	}.run(t, func(c code) bool { return c.Fixed(c.variable()) })
}

func TestAVariableIsPrivateUntilItEscapes(t *testing.T) {
	table{
		yes: []string{
			`n++; _ = «n»`, `_ = func() int { return n }; n++; _ = «n»`, `_ = func() int { return «n» }`,
			`binary.Read(nil, nil, &n); _ = «n»`,
		},
		no: []string{
			`_ = «global»`, `_ = «n»; ip = &n`, `xs = arr[:]; _ = «arr»`, `v.Set(); _ = «v»`,
			`defer func() { n++ }(); _ = «n»`,
			`_ = func() int { return «n» }; n++`,
			`for z := range xs { _ = func() int { return «z» } }`,
			`func f() (r int) { defer func() { _ = «r» }(); return 1 }`,
		},
	}.run(t, func(c code) bool { return c.Private(c.variable(), c.node(0)) })
}

func TestOnlyALiteralInsideAVariablesFunctionCapturesIt(t *testing.T) {
	table{
		yes: []string{`_ = «n»; _ = func() int { return n }`},
		no:  []string{`_ = «n»`, `_ = func(n int) int { return «n» }`},
	}.run(t, func(c code) bool { return c.Captured(c.variable()) })
}

func TestResolveLooksThroughFixedVariablesOnly(t *testing.T) {
	answers(t, map[string]string{
		`z := (n + 1); _ = «z»`:         "n + 1",
		`var y, z = 1, k; _ = «z»`:      "k",
		`z := n + 1; z++; _ = «z»`:      "z",
		`z, found := m[s]; _ = «z»`:     "z",
		`for z := range xs { _ = «z» }`: "z",
	}, func(c code) string { return types.ExprString(c.Resolve(c.expr(0))) })
}

func TestADefinitionIsAloneIfItsStatementCanGo(t *testing.T) {
	table{
		yes: []string{`«z» := 1`, `var «z» int`},
		no:  []string{`«z», y := 1, 2`, `var ( «z» int; y int )`, `if «z» := 1; ok {}`, `_ = «n»`},
	}.run(t, func(c code) bool {
		def, _ := c.Definition(c.variable())
		return def.Alone
	})
}

func TestDerivesFollowsTheLoopsVariables(t *testing.T) {
	table{
		yes: []string{`«for _, z := range xs { y := z + 1; _ = «y» }»`, `«for ok { n++; _ = «n» }»`},
		no:  []string{`«for range xs { y := n + 1; _ = «y» }»`},
	}.run(t, func(c code) bool { return c.Derives(c.expr(1), c.stmt(0)) })
}

func TestASliceIsUnsharedUntilAnotherNameMayReachIt(t *testing.T) {
	table{
		yes: []string{
			`«z» := make([]int, n); z[0] = len(z); «copy(z, xs)»`,
			`«z» := []int{1}; «for range z {}»; ys = z`,
			`for ok { «z» := []int{1}; «z[0]++»; ys = z }`,
		},
		no: []string{
			`_ = «xs»; «n++»`, `«z» := xs; «n++»`,
			`«z» := []int{1}; ys = z; «n++»`, `«z» := []int{1}; ys = z[:1]; «n++»`,
			`«z» := []int{1}; ip = &z[0]; «n++»`, `«z» := []int{1}; z = xs; «n++»`,
			`«z» := []int{1}; «unknown(z)»`, `«z» := []T{{}}; z[0].Set(); «n++»`,
			`«z» := []int{1}; «n++»; _ = func() { z[0]++ }`,
			`«z» := []int{1}; for ok { «z[0]++»; ys = z }`,
			`«z» := []int{1}; again: «z[0]++»; ys = z; goto again`,
		},
	}.run(t, func(c code) bool { return c.Unshared(c.variable(), c.stmt(1)) })
}

func TestSlicesAreApartIfOneIsUnshared(t *testing.T) {
	table{
		yes: []string{`z := []int{1}; «copy(«z», «xs»)»`, `z := []int{1}; «copy(«xs», «z»)»`},
		no:  []string{`«copy(«xs», «ys»)»`, `z := []int{1}; «copy(«z», «z»)»`, `z := []int{1}; «copy(«z», «z[1:]»)»`},
	}.run(t, func(c code) bool { return c.Apart(c.expr(1), c.expr(2), c.stmt(0)) })
}
