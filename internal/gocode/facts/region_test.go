package facts_test

import (
	"go/types"
	"testing"
)

func keeps(c code) bool { return c.Region(c.node(0)).Keeps(c.expr(1)) }

func TestARegionKeepsTheVariablesThatItCannotWrite(t *testing.T) {
	table{
		yes: []string{
			`«k++»; _ = «n»`, `«unknown()»; _ = «n + len(xs)»`, `«*ip = 1»; _ = «n»`, `«v.a = 1»; _ = «v.b»`,
			`«xs[0] = 1»; _ = «len(xs)»`, `«n++»; _ = «global»`, `«_ = func() { global++ }»; _ = «global»`,
		},
		no: []string{
			`«n++»; _ = «twice(n)»`, `«for n = range xs {}»; _ = «n»`, `«for { var z int; _ = «z» }»`,
			`«v.a = 1»; _ = «v»`, `«v = T{}»; _ = «v.a»`, `«arr[n] = 1»; _ = «arr[0]»`,
			`«unknown()»; _ = «global»`, `«<-ch»; _ = «global»`, `«*ip = 1»; _ = «global»`,
			`ip = &n; «*ip = 1»; _ = «n»`, `xs = arr[:]; «copy(xs, ys)»; _ = «arr[0]»`,
			`call = func() int { n++; return n }; «call()»; _ = «n»`,
			`«binary.Read(nil, nil, &n)»; _ = «n»`,
			`«switch z := i.(type) { case int: _ = «z» }»`,
			`«k++»; _ = «call()»`, `«k++»; _ = «len(m)»`, `«k++»; _ = «string(b)»`,
		},
	}.run(t, keeps)
}

func TestARegionKeepsWhatItsStoresCannotAlias(t *testing.T) {
	table{
		yes: []string{
			`«q.b = 1»; _ = «p.a»`, `«xs[0] = 1»; _ = «p.a»`, `«b[0] = 1»; _ = «xs[0]»`, `«v.a = 1»; _ = «p.a»`,
			`var w strings.Builder; «w.WriteString(s)»; _ = «p.a»`,
		},
		no: []string{
			`«q.a = 1»; _ = «p.a»`, `«*q = v»; _ = «p.a»`, `«*ip = 1»; _ = «p.a»`, `«p.a = 1»; _ = «*ip»`,
			`«e.a = 1»; _ = «p.a»`, `«p.a = 1»; _ = «e.a»`, `«p.a = 1»; _ = «*q»`, `«p = q»; _ = «p.a»`,
			`«q.next = nil»; _ = «p.next.a»`, `«p.a = 1»; _ = «p.Get»`, `«unknown()»; _ = «p.a»`,
			`«ys[0] = 1»; _ = «xs[1]»`, `«_ = append(ys, 1)»; _ = «xs[1]»`, `«*pa = arr»; _ = «xs[0]»`,
			`«xs[0] = 1»; _ = «p.arr»`, `«*(*[2]int)(xs) = [2]int{}»; _ = «p.arr»`,
			`type myInt int; «*(*myInt)(ip) = 1»; _ = «xs[0]»`,
			`var w *bytes.Buffer; «w.WriteByte(1)»; _ = «b[0]»`,
			`_ = unsafe.Pointer(p); «b[0] = 1»; _ = «p.a»`,
			`var z *[]struct{ n int "a" }; var y *struct{ list []struct{ n int } }; «*z = nil»; _ = «y.list»`,
		},
	}.run(t, keeps)
}

func TestTypesThatDifferInGenericCodeMayAlias(t *testing.T) {
	table{
		yes: []string{
			`func f[E any](p *struct{ a, b E }, z E) { «p.a = z»; _ = «p.b» }`,
			`func f[E any](p *[]E, q *T) { «*p = nil»; _ = «q.a» }`,
		},
		no: []string{
			`func f[E any](p *E, z E, q *T) { «*p = z»; _ = «q.a» }`,
			`func f[E, F any](s []E, z E, q *struct{ a F }) { «s[0] = z»; _ = «q.a» }`,
			`func f[E any](p *[]E, q *struct{ list []int }) { «*p = nil»; _ = «q.list» }`,
			`func f[E any](s []*E, ps []*T) { «s[0] = nil»; _ = «ps[0]» }`,
			`func f[E any](s []map[int]E, ms []map[int]int) { «copy(s, s[1:])»; _ = «ms[0]» }`,
			`func f[S ~[]int | ~[2]int](s S, xs []int) { «s[0] = 1»; _ = «xs[0]» }`,
			`func f[S ~[]int | ~[2]int](s S) { «s[0] = 1»; _ = «s» }`,
		},
	}.run(t, keeps)
}

func TestARegionKeepsElementsOfOtherTypes(t *testing.T) {
	table{
		yes: []string{
			`«n++»; _ = «n»`, `«b[0] = 1»; _ = «n»`, `«m[s] = 1»; _ = «n»`, `«xs[0] = 1»; _ = «s»`,
			`«v.a = 1»; _ = «v»`,
		},
		no: []string{
			`«xs[0] = 1»; _ = «n»`, `«*ip = 1»; _ = «n»`, `«copy(xs, ys)»; _ = «n»`, `«*p = v»; _ = «n»`,
			`«p.a = 1»; _ = «v»`, `«xs[0] = 1»; _ = «v»`, `«unknown()»; _ = «n»`,
			`xs = arr[:]; «arr = [4]int{}»; _ = «n»`,
			`var w *bytes.Buffer; «w.WriteByte(1)»; _ = «b[0]»`,
			`func f[S ~[]int | ~[2]int](s S, n int) { «s[0] = 1»; _ = «n» }`,
			`func f[E any](p *[]E, z struct{ list []int }) { «*p = nil»; _ = «z» }`,
		},
	}.run(t, func(c code) bool { return c.Region(c.node(0)).KeepsElements(c.Info.TypeOf(c.expr(1))) })
}

func TestStoringAddsWritesToElements(t *testing.T) {
	c := parse(t, `_, _, _ = «xs», «ys[0]», «b[0]»`)
	r := c.Region().Storing(c.expr(0))
	if r.Keeps(c.expr(1)) || !r.Keeps(c.expr(2)) {
		t.Error("a store to a []int must change ints, and only those")
	}
	r.StoringBytes()
	if r.KeepsElements(types.Typ[types.Byte]) {
		t.Error("a store to bytes keeps them")
	}
}

func TestARegionKeepsTheEntriesOfOtherMaps(t *testing.T) {
	table{
		yes: []string{
			`«xs[0] = 1»; _ = «m»`, `var z map[int]int; «z[0] = 1»; _ = «m»`,
			`z := map[string]int{}; «z[s] = 1»; _ = «m»`, `z := map[string]int{}; «unknown()»; _ = «z»`,
		},
		no: []string{
			`«m[s]++»; _ = «m»`, `«delete(m, s)»; _ = «m»`, `«unknown()»; _ = «m»`, `z := m; «z[s] = 1»; _ = «m»`,
			`z := map[string]int{}; «delete(z, s)»; _ = «z»`,
			`func f[E any](z map[int]E, y E, m map[int]int) { «z[0] = y»; _ = «m» }`,
		},
	}.run(t, func(c code) bool { return c.Region(c.node(0)).KeepsEntries(c.expr(1), c.stmt(0)) })
}

func TestRepeatedLeavesOutOtherBranchesThatReturn(t *testing.T) {
	table{
		yes: []string{`«for { _ = «n»; if ok { n++; return } }»`},
		no: []string{
			`«for { _ = «n»; if ok { n++ } }»`, `«for { if ok { n++; _ = «n»; return } }»`,
			`«for { _ = «n»; if ok { n++; if k > 0 { continue }; return } }»`,
		},
	}.run(t, func(c code) bool { return c.Repeated(c.stmt(0), c.node(1)).Keeps(c.expr(1)) })
}

func TestUntilCoversAllThatMayRunFirst(t *testing.T) {
	table{
		yes: []string{`«k++»; _ = «global»; global++`, `global++; «k++»; _ = «global»`},
		no: []string{
			`«k++»; if ok { global++ }; _ = «global»`, `«k++»; for ok { _ = «global»; global++ }`,
			`«k++»; _ = «global» + unknown()`, `«k++»; switch { default: _ = «global»; case unknown() > 0: }`,
		},
	}.run(t, func(c code) bool { return c.Until(c.expr(1), c.stmt(0)).Keeps(c.expr(1)) })
}
