package facts_test

import (
	"testing"

	"github.com/whet/whet/internal/gocode/facts"
)

const (
	nilPanic = facts.NilPanic
	panics   = facts.Panic
	varies   = facts.Varies
	stores   = facts.Stores
)

func TestEffectsOfOperations(t *testing.T) {
	answers(t, map[string]facts.Effect{
		`_ = «n + k*2»`:                         0,
		`_ = «n / 2»`:                           0,
		`_ = «x / x»`:                           0,
		`_ = «n / k»`:                           panics,
		`«n %= k»`:                              panics,
		`_ = «n << u»`:                          0,
		`_ = «n << k»`:                          panics,
		`_ = «i == nil»`:                        0,
		`_ = «i == j»`:                          panics,
		`«switch i { case j: }»`:                panics,
		`_ = «i.(int)»`:                         panics,
		`_ = «v.a»`:                             0,
		`_ = «p.a»`:                             nilPanic,
		`_ = «*ip»`:                             nilPanic,
		`_ = «e.a»`:                             nilPanic | varies,
		`_ = «v.Get»`:                           0,
		`_ = «p.Get»`:                           nilPanic | varies,
		`_ = «arr[1]»`:                          0,
		`_ = «arr[n]»`:                          panics,
		`_ = «xs[0]»`:                           panics,
		`_ = «s[1:]»`:                           panics,
		`_ = «m[s]»`:                            varies,
		`«m[s]++»`:                              panics | varies,
		`_ = «len(p.arr)»`:                      0,
		`_ = «len(xs)»`:                         0,
		`_ = «len(m)»`:                          varies,
		`_ = «float64(n)»`:                      0,
		`_ = «string(b)»`:                       varies,
		`_ = «[4]int(xs)»`:                      panics | varies,
		`_ = «&n»`:                              varies,
		`_ = «make([]int, n)»`:                  panics | varies,
		`_ = «map[any]int{i: 1}»`:               panics | varies,
		`_ = «append(xs, 1)»`:                   stores | varies,
		`«copy(xs, ys)»`:                        stores | varies,
		`«for range xs {}»`:                     0,
		`«for range m {}»`:                      varies,
		`_ = «func() { unknown() }»`:            varies,
		`var z struct{ error }; _ = «z.Error»`:  nilPanic,
		`var keyed map[any]int; _ = «keyed[i]»`: panics | varies,
	}, func(c code) facts.Effect { return c.Effects(c.node(0)) })
}

func TestEffectsOfCalls(t *testing.T) {
	answers(t, map[string]facts.Effect{
		`_ = «math.Sqrt(x)»`:                                            0,
		`_ = «strings.ToLower(s)»`:                                      0,
		`_ = «strings.Fields(s)»`:                                       varies,
		`_ = «bytes.Equal(b, b)»`:                                       varies,
		`_ = «strings.Repeat(s, n)»`:                                    panics | varies,
		`_ = «regexp.MustCompile(s)»`:                                   panics | varies,
		`_ = «fmt.Sprint(n, s)»`:                                        varies,
		`_ = «twice(n)»`:                                                0,
		`_ = «v.Get()»`:                                                 0,
		`_ = «p.Get()»`:                                                 nilPanic | varies,
		`func g() int { return global }; func f() { «g()» }`:            varies,
		`func g(p *T) int { return p.a }; func f() { «g(nil)» }`:        nilPanic | varies,
		`func g(xs []int) { for range xs {} }; func f() { «g(nil)» }`:   varies,
		`func g() { for {} }; func f() { «g()» }`:                       panics,
		`func g(v T) int { v.a++; return v.a }; func f(v T) { «g(v)» }`: 0,
	}, func(c code) facts.Effect { return c.Effects(c.node(0)) })
}

func TestPureIsFalseForWhatMayChangeAnything(t *testing.T) {
	table{
		yes: []string{
			`_ = «xs[n] / k»`,
			`var re *regexp.Regexp; «re.MatchString(s)»`,
			`func g[S ~[2]int](s S) { s[0] = 1 }; func f() { «g([2]int{})» }`,
		},
		no: []string{
			`«unknown()»`, `«call()»`, `«p.Set()»`, `«v.Set()»`, `«func() {}()»`,
			`_ = «append(xs, 1)»`, `«clear(xs)»`, `«delete(m, s)»`, `«recover()»`,
			`«<-ch»`, `«ch <- 1»`, `«for range ch {}»`, `«go twice(1)»`, `«defer twice(1)»`,
			`«fmt.Sprint(i)»`, `«fmt.Sprint(v)»`, `«fmt.Println(n)»`, `«os.Getenv(s)»`,
			`«strconv.AppendInt(b, 1, 10)»`, `«utf8.EncodeRune(b, 'a')»`,
			`var mapping func(rune) rune; «strings.Map(mapping, s)»`,
			`var re *regexp.Regexp; «re.Longest()»`,
			`var re *regexp.Regexp; «re.Expand(b, b, b, xs)»`,
			`var str fmt.Stringer; «str.String()»`,
			`func g() { global++ }; func h() { g() }; func f() { «h()» }`,
			`func g(xs []int) { xs[0] = 1 }; func f() { «g(nil)» }`,
			`func g(xs []int) { _ = append(xs, 1) }; func f() { «g(nil)» }`,
			`func g(m map[int]int) { m[0]++ }; func f() { «g(nil)» }`,
			`func g(e Outer) { e.a = 1 }; func f(e Outer) { «g(e)» }`,
			`func g(n int) { g(n) }; func f() { «g(1)» }`,
			`func g[S ~[]int | ~[2]int](s S) { s[0] = 1 }; func f(xs []int) { «g(xs)» }`,
			`func g[S interface{ ~[]int; any }](s S) { s[0] = 1 }; func f(xs []int) { «g(xs)» }`,
			"func g() {}; func f() { «g()» }\n-- p_windows.go --\nfunc g() { global++ }",
		},
	}.run(t, func(c code) bool { return c.Pure(c.node(0)) })
}

func TestHarmlessAlsoRulesOutPanics(t *testing.T) {
	table{
		yes: []string{`_ = «n + 1»`, `_ = «m[s]»`, `_ = «[]int{n}»`},
		no:  []string{`_ = «p.a»`, `_ = «xs[0]»`, `«unknown()»`},
	}.run(t, func(c code) bool { return c.Harmless(c.node(0)) })
}

func TestOnlyDifferentPanicsRace(t *testing.T) {
	table{
		yes: []string{`_ = «xs[0]» + «ys[1]»`, `_ = «p.a» + «xs[0]»`, `_ = «n / k» + «p.a»`},
		no:  []string{`_ = «p.a» + «q.a»`, `_ = «n» + «xs[0]»`},
	}.run(t, func(c code) bool { return c.Effects(c.node(0)).Races(c.Effects(c.node(1))) })
}

func TestEffectsExceptLeavesOutOnlyTheGivenParts(t *testing.T) {
	answers(t, map[string]facts.Effect{
		`_ = ««xs[0]» + 1»`:   0,
		`_ = ««xs[0]» + p.a»`: nilPanic,
	}, func(c code) facts.Effect { return c.EffectsExcept(c.node(0), c.node(1)) })
}

func TestCodeOutOfViewMaySeeFrames(t *testing.T) {
	table{
		yes: []string{
			`«runtime.Caller(0)»`, `«log.Print(n)»`, `«call()»`, `«unknown()»`,
			`«fmt.Sprint(v)»`, `«fmt.Sprint(i)»`, `«sort.Slice(xs, func(int, int) bool { return ok })»`,
			`var pool sync.Pool; «pool.Get()»`, `«reflect.ValueOf(i).Call(nil)»`, `«i.(reflect.Type).Elem()»`,
			`var seq func(func() bool); «for range seq {}»`,
			`func g() { log.Print() }; func h() { g() }; func f() { «h()» }`,
		},
		no: []string{
			`«twice(n)»`, `«fmt.Sprint(n, xs)»`, `_ = «len(string(b))»`, `«func() { n++ }()»`,
			`«for range strings.Lines(s) {}»`, `«reflect.TypeOf(i).Elem()»`,
			`func g() { g() }; func f() { «g()» }`,
		},
	}.run(t, func(c code) bool { return c.SeesFrames(c.node(0)) })
}
