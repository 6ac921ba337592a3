package shop

import "example.com/shop/lib"

func Inlined(s []int, c *Cart) int {
	Sink = lib.New()
	Sink = lib.Pointer("a") // moved the inlined call's v: it is returned
	Sink = lib.Pointer(1.5) // moved the inlined call's v: it is returned
	c.keep(make([]byte, 8)) // escape make([]byte, 8): it is stored in c.data in an inlined call
	return lib.At(s, 3) + lib.At(s, 4)
}

func (c *Cart) keep(data []byte) { c.data = data }

func Generic(ints *lib.Stack[int], carts *lib.Stack[Cart]) {
	ints.Push(1)
	carts.Push(Cart{})
	ints.Resize(1)
	carts.Resize(1)
}

func Find(s []int) *int {
	for v := range lib.Each(s) { // moved v: it is returned
		return &v
	}
	return nil
}

type node struct{ next *node }

// The compiler analyses the functions from here on as one, since they recur.

func leaf(depth int) *node {
	if depth > 0 {
		local := node{} // moved local: it is passed to link
		link(&local, depth)
	}
	defer func() {}()
	return &node{} // escape &node{}: it is returned
}

func branch(depth int) (n *node) {
	defer func() {}()
	link(nil, depth)
	n = new(node) // escape new(node): it is returned
	return
}

var root *node

func link(n *node, depth int) {
	defer func() {}()
	root = n
	root.next = leaf(depth - 1)
	root.next = branch(depth - 1)
}

func first(n int) byte {
	buf := make([]byte, n) // escape make([]byte, …): its size is not constant, or is too large for the stack
	for _, c := range buf {
		return c
	}
	return 0
}

func Sizes(n int) byte { return first(n) + first(1<<17) }
