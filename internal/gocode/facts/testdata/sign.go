package p

import (
	"math"
	"math/bits"
	"strings"
	"unsafe"
)

func yes[T any](T) bool { return true }
func no[T any](T) bool  { return true }

const (
	word  = 32 << (^uint(0) >> 63)
	first = iota * 4
	second
)

func operators(n int, u uint32, b byte, s string, f float64) {
	no(n)
	no(f)
	yes(u)
	no(int(u))
	yes(int64(u))
	no(int8(b))
	yes(int(b)<<8 | int(b))
	no(int(b) << 24)
	no(1 << n)
	yes(n & 7)
	no(n % 8)
	yes(len(s) % n)
	no(len(s) / n)
	yes(len(s) >> n)
	no(len(s) + 1)
	no(len(s) - 1)
	yes(max(n, 0))
	no(min(n, 0))
	no(-len(s))
	no(int(f))
	yes(second - 8)
	no(word - 40)
	no(bits.UintSize - 40)
	no(math.MaxInt>>40 - 1)
	no(int(unsafe.Sizeof(n)) - 8)
}

func conditions(n, m int, s string) {
	_ = n > 0 && yes(n-1)
	_ = n > 0 || no(n)
	if n < 0 || m < 0 {
		no(n)
		return
	}
	yes(n)
	no(n + m)
	no(n - m)
	if len(s) < n {
		yes(n - len(s))
		s += "more"
		no(n - len(s))
	}
	if i := strings.Index(s, "x"); i != -1 {
		yes(i)
	} else {
		no(i)
	}
}

func differenceOverflows(lo, hi int) {
	if lo <= hi {
		no(hi - lo)
	}
}

func search(t []int32, x int32) {
	lo, hi := 0, len(t)-1
	for hi >= lo {
		yes(lo + hi)
		yes(hi - lo)
		switch mid := (lo + hi) / 2; {
		case x > int32(mid):
			lo = mid + 1
		case x < 0:
			hi = mid - 1
		default:
			return
		}
	}
	yes(lo)
	no(hi)
}

func searchSmallElements[T any](t []T, text string) {
	for lo, hi := 0, len(t); lo < hi; {
		no(lo + hi)
		yes(hi - lo)
		if mid := (lo + hi) / 2; no(t[mid]) {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	no(len(text) + len(text))
}

func loops(n int, m map[int]int, xs []int) {
	for i := 0; i < n; i++ {
		yes(i)
	}
	for i := 0; i < n; i += 2 {
		no(i)
	}
	for i := 0; i <= n; i++ {
		no(i)
	}
	for i, x := range xs {
		yes(i + 1)
		no(x)
	}
	for k := range m {
		no(k)
	}
	a, b, c := 0, 0, 0
	for range n {
		no(a)
		a, b, c = b, c, -1
	}
	for at := 0; no(n); at = (at + 1) % 8 {
		yes(at)
	}
	j := 0
	for _, j = range xs {
	}
	no(j)
}

func jumps(n int, c chan int) {
	a, b, d, e := 0, 0, 0, 0
	for yes(a); no(a); no(a) {
		a = -1
	}
outer:
	for {
		no(b)
		for {
			if b = -1; no(n) {
				continue outer
			}
			if b, d = 0, -1; no(n) {
				break outer
			}
			d = 0
		}
	}
	no(d)
	switch {
	case n < 0:
		fallthrough
	default:
		no(n)
	case n < 5:
		yes(n)
		e = -1
		if n == 1 {
			break
		}
		e = 0
	}
	no(e)
	e = 0
	select {
	case e = <-c:
	default:
	}
	no(e)
}

func backwards() {
	n := 0
again:
	no(n)
	n--
	goto again
}

func lower(p *int) bool { *p = -1; return true }

var global int

func others(a, b, c, d int) (result int) {
	if a < 0 || b < 0 || c < 0 || d < 0 || global < 0 || result < 0 {
		panic("negative")
	}
	func() { a = -1 }()
	no(a)
	_ = lower(&b) && no(b)
	no(global)
	defer func() {
		yes(c)
		no(d)
		no(result)
	}()
	d = -1
	return -1
}

func indexes(xs []int, m map[int]int, rows [][2]int, i, j, k, l int) {
	_ = xs[i] + m[j] + len(rows[k])
	_ = i > 5 && xs[l] > 0
	yes(i)
	no(j)
	no(k)
	no(l)
}
