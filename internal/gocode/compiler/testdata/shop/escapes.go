// Package shop has a comment on each line that the compiler has notes about:
// its notes from left to right, divided by semicolons.
package shop

import (
	"fmt"
	"io"
	"strings"
)

type Cart struct {
	items []*int
	index map[string]*int
	data  []byte
	extra any
	count int
}

var Sink any

func (c *Cart) Add(n int) { // moved n: it is stored in c.items
	c.items = append(c.items, &n) // escape append(c.items, &n): it is stored in c.items
}

func (c *Cart) Index(key []byte) {
	c.index[string(key)] = nil // escape string(key): it is used as a map key
}

func (c *Cart) Reserve(n int) {
	buf := make([]byte, n) // escape make([]byte, n): it is stored in c.data
	c.data = buf
}

func (c *Cart) Reset(n int) {
	c.extra, c.data = n, make([]byte, 3) // boxed n: it is stored in c.extra; escape make([]byte, 3): it is stored in c.data
}

func (c *Cart) name() string {
	defer func() {}()
	return "cart"
}

func (c *Cart) Title() string {
	return `a "(b" = ` + c.name() // escape "a \"(b\" = " + c.name(): it is returned
}

func NewCart() *Cart {
	first := 1    // moved first: it is stored in []*int{...}
	return &Cart{ // escape &Cart{...}: it is returned
		items: []*int{&first}, // escape []*int{...}: it is stored in &Cart{...}
	}
}

func Prices() map[string]*int {
	price := 1                            // moved price: it is stored in a map
	return map[string]*int{"tea": &price} // escape map[string]*int{...}: it is returned
}

func Local() int {
	buf := make([]byte, 64)
	return len(buf)
}

func Large() int {
	buf := make([]byte, 1<<20) // escape make([]byte, 1048576): it is too large for the stack
	return len(buf)
}

func Counter() func() int {
	n := 0              // moved n: it is captured by a closure
	return func() int { // escape func literal: it is returned
		n++
		return n
	}
}

func Send(ch chan *int) {
	n := 1 // moved n: it is sent on a channel
	ch <- &n
}

func Spawn() {
	n := 1       // moved n: it is passed to a go or defer statement
	go touch(&n) // escape func literal: it is run by a go statement, or deferred in a loop
}

//go:noinline
func touch(n *int) { *n++ }

func Write(w io.Writer, s string) {
	var buf [8]byte // moved buf: it is passed to w.Write
	w.Write(buf[:])
	w.Write([]byte(s)) // escape []byte(s): it is passed to w.Write
}

func Build() int {
	var b strings.Builder // moved b: it is passed to fmt.Fprint
	fmt.Fprint(&b)
	return b.Len()
}

func Last(n int) int {
	var last *int
	for range n {
		last = new(int) // escape new(int): it is stored in last, which outlives it
	}
	return *last
}

func Pick(s []int, i int) int {
	return s[i] + len(s[i+2:]) // bounds; bounds
}

func Sum(s []int) (sum int) {
	for i := range s {
		sum += s[i]
	}
	return sum
}
