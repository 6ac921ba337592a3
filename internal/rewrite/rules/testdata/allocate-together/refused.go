package fixture

import "sync/atomic"

type pair struct {
	first int
	rest  *position
}

func bump(n *int) int { *n++; return *n }

func outOfOrder(n *int) *pair {
	return &pair{first: bump(n), rest: &position{line: bump(n)}} // want "order"
}

func OutOfOrder(n int) (int, int) {
	p := outOfOrder(&n)
	return p.first, p.rest.line
}

func jumps(n int) *pair {
	if n > 0 {
		goto done
	}
	n++
done:
	return &pair{first: n, rest: new(position)} // want "goto"
}

func sometimes(n int) *pair {
	p := &pair{}
	if n > 0 {
		return p
	}
	p.rest = new(position)
	return p
}

func sharedPart(n int) (pairs []*pair) {
	rest := new(position)
	for range n {
		pairs = append(pairs, &pair{rest: rest})
	}
	return pairs
}

type odd struct {
	nothing *struct{}
	hits    *int64
	large   []byte
	varying []int
}

func newOdd(n int) *odd {
	return &odd{nothing: &struct{}{}, hits: new(int64), large: make([]byte, 4096), varying: make([]int, n)}
}

func (o *odd) hit() { atomic.AddInt64(o.hits, 1) }

func staysLocal(n int) int {
	p := &pair{first: n, rest: new(position)}
	return p.first + p.rest.line
}

var kept []*pair

func keep(p *pair) bool {
	kept = append(kept, p)
	return len(kept) < 3
}

func repeated(always bool) bool {
	for keep(&pair{rest: new(position)}) { // want "order"
	}
	return always || keep(&pair{rest: new(position)}) // want "order"
}

func inlined() *pair { return &pair{rest: new(position)} }

func onCallersStack() int { return inlined().rest.line }
