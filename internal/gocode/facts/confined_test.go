package facts_test

import (
	"go/types"
	"testing"
)

// The cases ask about the type that they mark.
const (
	queueSource = `type queue struct{ n int }
func newQueue() *queue { return &«queue»{} }
`
	queueTest = queueSource + otherFile + "p_test.go --\n"
)

func (c code) named() *types.Named { return c.Info.TypeOf(c.expr(0)).(*types.Named) }

func TestATestMayGiveAValueToAGoroutine(t *testing.T) {
	table{
		yes: []string{
			queueSource,
			queueTest + "func g() { newQueue() }",
			queueTest + "func g() { go twice(1) }\nfunc h() { newQueue() }",
		},
		no: []string{
			queueTest + "func g() { q := newQueue(); go use(q) }",
			queueTest + "func g() { start(made()) }\nfunc made() any { return newQueue() }\nfunc start(x any) { go use(x) }",
			queueTest + "func g(b *testing.B) { q := newQueue(); b.RunParallel(func(*testing.PB) { use(q) }) }",
			queueSource + otherFile + "p_plan9.go --\n",
		},
	}.run(t, func(c code) bool { return c.Confined(c.named()) })
}

func TestATestMayCopyAValue(t *testing.T) {
	table{
		yes: []string{queueSource, queueTest + "func g(t *testing.T, n *int) { newQueue() }"},
		no: []string{
			queueTest + "func g() { q := newQueue(); use(*q) }",
			queueTest + "func g() { use(*newQueue()) }",
			queueTest + "func g() { var q queue; use(q) }",
			queueSource + otherFile + "p_plan9.go --\n",
		},
	}.run(t, func(c code) bool { return c.NeverCopied(c.named()) })
}

func TestAnotherPackageMayGetAnAddress(t *testing.T) {
	table{
		yes: []string{
			queueSource + "var _ any = newQueue()",
			queueSource + "type Public struct{ q *queue }",
			queueSource + "type outer struct{ q *queue }\nfunc g() any { return outer{q: newQueue()} }",
		},
		no: []string{
			queueSource + "func New() *queue { return newQueue() }",
			queueSource + "func g() any { return newQueue() }",
			queueSource + "func g() any { return newQueue }",
			queueSource + "func g() *int { return &newQueue().n }",
			queueSource + "type outer struct{ Q *queue }\nfunc g() any { return outer{Q: newQueue()} }",
		},
	}.run(t, func(c code) bool { return c.KeptAtHome(c.named()) })
}

func TestReflectionLooksIntoPrivateFields(t *testing.T) {
	table{
		yes: []string{queueSource + "func g() any { return newQueue().n }"},
		no:  []string{queueSource + "type outer struct{ q *queue }\nfunc g() any { return outer{q: newQueue()} }"},
	}.run(t, func(c code) bool { return c.Unreflected(c.named()) })
}
