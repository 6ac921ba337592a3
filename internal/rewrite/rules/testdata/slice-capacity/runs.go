package fixture

import "strings"

type trail struct{ Steps []string }

func ExtendedRun(t *trail, last string) []string {
	return append(append([]string(nil), t.Steps...), last) // want "capacity of len(t.Steps)+1"
}

func Prefixed(first string, rest []string) []string {
	all := append([]string{first, "-"}, rest...) // want "capacity of len(rest)+2"
	return all
}

func FramedRun(body []byte, tail string, n int) []byte {
	var out []byte // want "capacity of len(body)+len(tail)+2"
	out = append(out, byte(100/n))
	out = append(out, body...)
	out = append(out, tail...)
	out = append(out, '\n')
	return out
}

func MayStayNil(a, b []int) []int {
	var both []int // want "nil slice"
	both = append(both, a...)
	both = append(both, b...)
	return both
}

func GrowsOn(a []int, more bool) []int {
	s := append([]int{1}, a...) // want "may depend on the slice's capacity"
	if more {
		s = append(s, 2)
	}
	return s
}

func ChangesBetween(t *trail) []string {
	grow := func() string { t.Steps = append(t.Steps, "x"); return "y" }
	s := []string{grow()}
	s = append(s, t.Steps...)
	return s
}

func (t *trail) steps() []string { return t.Steps }

func (t *trail) count() int { return len(t.Steps) - 1 }

func OverCall(t *trail) (upper []string) {
	for _, step := range t.steps() {
		upper = append(upper, strings.ToUpper(step)) // want "capacity of len(steps)"
	}
	return upper
}

func FilteredCall(t *trail) []string {
	var long []string
	for _, step := range t.steps() {
		if len(step) > 1 {
			long = append(long, step) // want "capacity of len(steps), up to 1024"
		}
	}
	return long
}

func CountedByCall(t *trail) []string {
	some := []string{}
	for i := 0; i < t.count(); i++ {
		some = append(some, t.Steps[i]) // want "capacity of t.count(), up to 1024"
	}
	return some
}

func ShrinkingBound(n int, ns []int) (s []int) {
	for i := 0; i < n; i++ {
		n -= 3
		if i < len(ns) {
			s = append(s, ns[i]) // want "capacity of n, up to 2048"
		}
	}
	return s
}

func WithExtras(ns []int) []int {
	var s []int
	for _, n := range ns {
		s = append(s, n) // want "capacity of len(ns)"
		if n == 0 {
			s = append(s, 7, 7)
		}
	}
	return s
}

func ReadAfterCall(n int) []int {
	bump := func() int { n++; return n }
	return append([]int{n}, bump())
}

func CalledOnce(ns []int) (s []int, calls int) {
	next := func() []int { calls++; return ns }
	for _, n := range next() {
		s = append(s, n) // want "capacity of len(items)"
	}
	return s, calls
}
