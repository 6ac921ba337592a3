package fixture

type visitor interface{ visit(n int) visitor }

func walk(v visitor, n int) {
	if v = v.visit(n); v != nil && n > 0 {
		walk(v, n/4)
	}
}

type summer struct {
	total *int
	scale int
}

func (s summer) visit(n int) visitor {
	if n%5 == 0 {
		deeper := s
		deeper.scale++
		return deeper
	}
	s.add(n)
	if n%7 == 1 {
		s.again(n)
	}
	return s // want "put a *summer in the interface"
}

func (s summer) add(n int) { *s.total += n * s.scale }

func (s summer) again(n int) {
	if n > 1 && n < 100 {
		walk(s, n/7)
	}
}

func Sum(n int) (total int) {
	s := summer{total: &total}
	s.scale = 2
	walk(s, n)
	walk(summer{&total, 3}, n)
	return total
}
