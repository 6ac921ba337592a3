package facts_test

import (
	"go/types"
	"testing"

	"github.com/whet/whet/internal/gocode/facts"
)

func TestVisibleNeedsEveryNameToMeanTheSame(t *testing.T) {
	table{
		yes: []string{`«k++»; _ = «p.a + len(xs)»`},
		no:  []string{`«k++»; z := 1; _ = «z»`, `{ n := 1; «k++» }; _ = «n»`, `{ len := 1; «k++» }; _ = «len(xs)»`},
	}.run(t, func(c code) bool { return c.Visible(c.node(1), c.node(0).Pos()) })
}

func TestRunsWithStatementIsFalseWhereEvaluationMayBeSkipped(t *testing.T) {
	table{
		yes: []string{
			`_ = «ok» && n > 0`, `if «ok» {}`, `for range «xs» {}`, `switch «n» {}`, `defer twice(«twice(n)»)`,
		},
		no: []string{
			`_ = n > 0 || «ok»`, `if n > 0 {} else if «ok» {}`, `for «ok» {}`, `switch { case «ok»: }`,
			`_ = len(«p.arr»)`, `defer «twice(n)»`, `go «twice(n)»`,
		},
	}.run(t, func(c code) bool { return c.RunsWithStatement(c.expr(0)) })
}

func TestAnOperandLeadsIfNothingBeforeItCanTell(t *testing.T) {
	table{
		yes: []string{
			`_ = n + «xs[0]»`, `_ = p.a + «q.a»`, `_ = n + «unknown()»`, `_ = «xs[0]» + unknown()`,
			`if z := 1; «twice(n)» > z {}`,
		},
		no: []string{
			`_ = unknown() + «global»`, `_ = global + «unknown()»`, `_ = xs[0] + «ys[0]»`, `_ = p.a + «unknown()»`,
			`_ = ok && «xs[0]» > 0`, `if n++; «twice(n)» > 0 {}`, `if z := 1; «twice(z)» > 0 {}`,
			`for «twice(n)» > 0 {}`, `defer «unknown()»`,
		},
	}.run(t, func(c code) bool { return c.Leads(c.expr(0)) })
}

func TestAnOperandIsSettledIfNoLaterCallCanOvertakeIt(t *testing.T) {
	table{
		yes: []string{
			`_ = «global» + twice(n)`, `_ = «n» + unknown()`, `_ = «unknown()» + unknown()`,
			`_ = «global» > 0 && unknown() > 0`,
		},
		no: []string{
			`_ = «global» + unknown()`, `_ = «xs[0]» + unknown()`, `_ = «global» + <-ch`, `_, _ = «xs[0]», ys[1:]`,
		},
	}.run(t, func(c code) bool { return c.Settled(c.expr(0)) })
}

func TestSpeculableRulesOutPanicsAndRaces(t *testing.T) {
	table{
		yes: []string{
			`«k++»; _ = «math.Sqrt(x)»`, `«k++»; _ = «v.a + global»`,
			`for z := range arr { «k++»; _ = «arr[z]» }`, `for z := 0; z < 4; z++ { «k++»; _ = «arr[z]» }`,
			`for z := 0; z < len(s); z++ { «k++»; _ = «s[z]» }`,
		},
		no: []string{
			`«k++»; _ = «n / k»`, `«k++»; _ = «arr[n]»`, `global++; «k++»; _ = «global»`, `«k++»; _ = «os.Args»`,
			`_ = p.a; «k++»; _ = «p.a»`, `for z := range xs { «k++»; _ = «xs[z]» }`,
			`for z := 0; z < 5; z++ { «k++»; _ = «arr[z]» }`, `for z := range arr { z++; «k++»; _ = «arr[z]» }`,
			`for z := range s { s = s[1:]; «k++»; _ = «s[z]» }`,
		},
	}.run(t, func(c code) bool { return c.Speculable(c.expr(1), c.stmt(0)) })
}

func TestWhatALoopIsSureToDoFirstIsSafeBeforeIt(t *testing.T) {
	table{
		yes: []string{
			`«for range xs { _ = «n + 1» }»`, `«for range 3 { _ = «p.a» }»`,
			`«for range strings.Split(s, ",") { _ = «p.a» }»`,
		},
		no: []string{
			`«for range xs { _ = «p.a» }»`, `«for range 0 { _ = «p.a» }»`, `«for range 3 { if ok { _ = «p.a» } }»`,
			`«for range 3 { unknown(); _ = «p.a» }»`, `«for range 3 { z := xs[0]; _ = «p.a» }»`,
			`«for range strings.Split(s, "") { _ = «p.a» }»`,
		},
	}.run(t, func(c code) bool { return c.SafeBefore(c.expr(1), c.stmt(0)) })
}

func TestMayPanicAfterKnowsOnlyWhatWasChecked(t *testing.T) {
	table{
		yes: []string{
			`_ = «p.a»`, `_ = «p.b» + «q.a»`, `_ = «xs[n]»`,
			`if ok { _ = p.a }; _ = «p.b»`, `_ = p.a; p = q; _ = «p.b»`, `for range p.arr {}; _ = «p.b»`,
			`if ok { goto use }; _ = p.a; use: _ = «p.b»`,
			`z := &Outer{}; _ = «z.a»`, `_ = pe.own; _ = «pe.a»`, `_ = e.own; _ = «e.a»`, `_ = «pe.a» + «pe.own»`,
			`for z := range xs { _ = «ys[z]» }`, `for z := range xs { xs = nil; _ = «xs[z]» }`,
			`for z := 0; z <= len(xs); z++ { _ = «xs[z]» }`, `for z := -1; z < len(xs); z++ { _ = «xs[z]» }`,
			`for z := range pa { _ = «pa[z]» }`, `for z := 0; z < len(pa); z++ { _ = «pa[z]» }`,
		},
		no: []string{
			`_ = «n»`, `_ = «p.b» + «p.a»`, `_ = p.a; _ = «p.b»`, `z := &T{}; _ = «z.a»`,
			`for z := range xs { _ = «xs[z]» }`,
			`type inner struct{ T }; z := &inner{}; _ = «z.a»`,
		},
	}.run(t, func(c code) bool {
		if len(c.marks) > 1 {
			return c.MayPanicAfter(c.expr(0), c.expr(1))
		}
		return c.MayPanicAfter(c.expr(0))
	})
}

func TestCounterMatchesLoopsThatCountUpFromZero(t *testing.T) {
	answers(t, map[string]string{
		`«for z := 0; z < n; z++ {}»`:          "n",
		`«for range len(xs) {}»`:               "len(xs)",
		`«for z := 1; z < n; z++ {}»`:          "",
		`«for z := 0; z <= n; z++ {}»`:         "",
		`«for z := 0; z < n; z-- {}»`:          "",
		`«for z := 0; k < n; z++ {}»`:          "",
		`«for z := 0; z < n; z++ { z++ }»`:     "",
		`«for z := 0; z < n; z++ { ip = &z }»`: "",
		`«for z := range n { z++ }»`:           "",
		`«for k = 0; k < n; k++ {}»`:           "",
	}, func(c code) string {
		if _, limit := c.Counter(c.stmt(0)); limit != nil {
			return types.ExprString(limit)
		}
		return ""
	})
}

func TestMayStopEarlyIgnoresFunctionLiterals(t *testing.T) {
	table{
		yes: []string{`«for { return }»`, `«for { if ok { continue } }»`},
		no:  []string{`«for ok { n++ }»`, `«for ok { _ = func() { return } }»`},
	}.run(t, func(c code) bool { return facts.MayStopEarly(c.stmt(0)) })
}

// The marks are the variable, b, and then a, which comes later in the source.
func TestLaterCodeMayRunBeforeEarlierCode(t *testing.T) {
	table{
		yes: []string{
			`«z» := 0; for ok { «z++»; «z--» }`, `«z» := 0; for ; «z > 0»; «z--» {}`,
			`«z» := 0; again: «z++»; «z--»; goto again`, `«z» := 0; call = func() int { «z++»; return 0 }; «z--»`,
		},
		no: []string{`«z» := 0; «z++»; «z--»`, `for ok { «z» := 0; «z++»; «z--» }`},
	}.run(t, func(c code) bool { return c.MayRunBefore(c.node(2), c.node(1), c.variable()) })
}

func TestAShiftedConstantIsTypedByContext(t *testing.T) {
	table{
		yes: []string{`n = «1 << k»`, `n = «-(1 << k) + 1»`},
		no:  []string{`n = «n << k»`, `n = «1 << 3»`},
	}.run(t, func(c code) bool { return c.TypedByContext(c.expr(0)) })
}
