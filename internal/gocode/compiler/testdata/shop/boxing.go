package shop

import (
	"encoding/binary"
	"fmt"
	"io"
	"path"
	"sort"
)

func Print(c *Cart, n int) error {
	fmt.Println(n, "constant", 3)  // boxed n: it is passed to fmt.Println
	_ = fmt.Sprint(c.count)        // boxed c.count: it is passed to fmt.Sprint
	fmt.Printf("%d", c.count+n)    // boxed c.count + n: it is passed to fmt.Printf
	fmt.Println(pair(n))           // boxed a value: it is passed to fmt.Println
	fmt.Println(double(n))         // boxed a call's result: it is passed to fmt.Println
	return fmt.Errorf("bad %d", n) // boxed n: it is passed to fmt.Errorf
}

//go:noinline
func pair(n int) (int, int) { return n, n }

func double(n int) int { return 2 * n }

func Box(s []int, n int, a, b string) {
	sort.Slice(s, nil)    // boxed s: it is passed to sort.Slice
	Sink = n + 1          // boxed n + 1: it is stored in Sink
	Sink = make([]int, n) // boxed make([]int, n): it is stored in Sink; escape make([]int, n): it is stored in Sink
	Sink = a + b          // boxed a + b: it is stored in Sink; escape a + b: it is stored in Sink
	Sink = &Cart{}        // escape &Cart{}: it is stored in Sink
}

func NotBoxed(c *Cart, a, b string) (func(int), string) {
	_ = path.Join(a, b)
	return c.Add, a + b // escape c.Add: it is returned; escape a + b: it is returned
}

func ByteOrder(w io.Writer) error {
	return binary.Write(w, binary.LittleEndian, nil)
}
