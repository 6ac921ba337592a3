package fixture

import (
	"fmt"
	"sync"
)

func WrittenThrough(s string) int {
	n := 1 // want "used again"
	if s != "" {
		fmt.Sscan(s, &n)
	}
	return n
}

func LaterTurn(words []string) (all []*int) {
	n := 0 // want "used again"
	for _, word := range words {
		if word == "" {
			all = append(all, &n)
			*all[0]++
		}
	}
	return all
}

type guarded struct {
	mu sync.Mutex
	n  int
}

func Lock(n int) int {
	g := guarded{n: n} // want "must not be copied"
	if n > 0 {
		var kept any = &g
		return kept.(*guarded).n
	}
	return g.n
}

func Aliased(n int) (int, error) {
	p := &n
	if n > 0 {
		err := &problem{at: &n}
		*p = 7
		return 0, err
	}
	return *p, nil
}

func Deferred(n int) (last int, err error) {
	defer func() { last = n }()
	if n > 0 {
		n++
		return 0, &problem{at: &n}
	}
	return 0, nil
}

func NamedResult(s string) (n int) {
	if s != "" {
		fmt.Sscan(s, &n)
		return
	}
	return 1
}

func OnlyErrorsAvoidIt(s string, n int) (*int, error) {
	if s == "" {
		return nil, fmt.Errorf("empty")
	}
	return &n, nil
}

func Counter(limit uint8) (all []*uint8) {
	for i := uint8(0); i < limit/2; i++ {
		if i%4 == 0 {
			all = append(all, &i)
			i++
		}
	}
	return all
}

func Jumps(n int) *int {
	if n > 0 {
		goto out
	}
	if n < -5 {
		return &n
	}
out:
	return nil
}

type tally struct{ n int }

func (t *tally) next(seen map[*tally]bool) int {
	seen[t] = true
	t.n++
	return t.n
}

type nest struct {
	inner *nest
	n     int
	at    *int
}

func ChangedByAMethod(n int) int {
	t := tally{n} // want "used again"
	if n > 0 {
		_ = nest{inner: &nest{n: t.next(map[*tally]bool{})}}
	}
	return t.n
}

func CopiedEachTurn(n int, words []string) (all []nest) {
	block := struct{ n, _, _, _, _, _, _, _, _ int }{n: n} // want "used again"
	for _, word := range words {
		if word == "" {
			all = append(all, nest{at: &block.n})
		}
	}
	return all
}

func TooLargeForTheStack(n int) *[2000]byte {
	block := [2000]byte{1}
	if n > 0 {
		return &block
	}
	return nil
}

func OnlyAssigned(n int) int {
	var resets []func()
	if n > 0 {
		resets = append(resets, func() { n = 0 })
	}
	return len(resets)
}
