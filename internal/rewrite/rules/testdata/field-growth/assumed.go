package fixture

type Public struct{ ns []int }

func (l *Public) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func Length(n int) int {
	var l Public
	l.add(n)
	return len(l.ns)
}

type constructed struct{ ns []int }

func (l *constructed) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

type Maker struct{}

func (Maker) Make() *constructed { return &constructed{} }

type open struct{ Numbers []int }

func (l *open) add(n int) {
	l.Numbers = append(l.Numbers, n) // want "assumes that no code relies"
}

// Its field can be set by reflection.

type returned struct{ ns []int }

func (l *returned) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func (l *returned) all() []int { return l.ns }

type copied struct{ ns []int }

func (l *copied) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func (l *copied) fork() *copied {
	other := *l
	return &other
}

type listed struct{ ns []int }

func (l *listed) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func first(all []listed) int { return len(append(all, listed{})) }

type resliced struct{ ns []int }

func (l *resliced) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func (l *resliced) cut(n int) { l.ns = l.ns[:n] }

type inserted struct{ ns []int }

func (l *inserted) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func (l *inserted) shift() { l.ns = append(l.ns[:1], l.ns...) }

type pointed struct{ ns []int }

func (l *pointed) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func (l *pointed) again() {
	first := &l.ns[0]
	l.add(1)
	*first = 2
}

type leaked struct{ ns []int }

func (l *leaked) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func (l *leaked) first() *int { return &l.ns[0] }

type ranged struct{ ns []int }

func (l *ranged) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func (l *ranged) each(visit func(int, int, int)) {
	for i, n := range l.ns {
		visit(i, n, n)
	}
}

func (l *ranged) twice() { l.each(func(_, _, n int) { l.add(n) }) }

type lent struct{ ns []int }

func (l *lent) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func setAfterAdding(p *int, l *lent) {
	l.add(1)
	*p = 2
}

func (l *lent) again() { setAfterAdding(&l.ns[0], l) }

type cloned struct{ ns []int }

func (l *cloned) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func clone[T any](p *T) T { return *p }

func (l *cloned) fork() int { return len(clone(l).ns) }

type byValue struct{ ns []int }

func (l *byValue) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func (l byValue) fork() *byValue { return &l }

func forkOf(l *byValue) *byValue { return l.fork() }

type numbers []int

func (ns numbers) all() []int { return ns }

type embedding struct{ numbers }

func (l *embedding) add(n int) []int {
	l.numbers = append(l.numbers, n) // want "assumes that no code relies"
	return l.all()
}

// Another package may call Add from visit.
type calledBack struct{ ns []int }

type Visitor interface {
	Add(n int)
	Double(visit func(a, b, c, d int))
}

func newVisitor() Visitor { return &calledBack{} }

func (l *calledBack) Add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func (l *calledBack) Double(visit func(a, b, c, d int)) {
	first := &l.ns[0]
	visit(0, 0, 0, *first)
	*first *= 2
}

type awaited struct{ ns []int }

var inbox awaited

func (l *awaited) add(n int) {
	l.ns = append(l.ns, n) // want "assumes that no code relies"
}

func setOnReply(reply chan int) {
	first := &inbox.ns[0]
	*first = <-reply
}
