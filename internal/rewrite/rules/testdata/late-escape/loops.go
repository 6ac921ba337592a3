package fixture

func OnlyDefault(n int) (all []*int) {
	count := n // want "used again"
	for {
		switch {
		default:
			if len(all) == 2 {
				return all
			}
			if n%2 == 0 {
				all = append(all, &count)
				*all[0]++
			} else {
				return nil
			}
		}
	}
}

func FallsThrough(n int) (p *int, seen int) {
	v := n // want "used again"
	switch {
	case n > 0:
		p = &v
		*p = -n
		fallthrough
	case n == 0:
		seen = v
	}
	return p, seen
}

func OuterLoop(words []string) (all []*int) {
	last := len(words) // want "used again"
words:
	for _, word := range words {
		for range word {
			all = append(all, &last)
			*all[0]++
			continue words
		}
	}
	return all
}

func (t *token) position() *int { return &t.pos }

func HandedBack(s string, n int) (int, error) {
	tok := token{s, n}
	at := tok.position()
	if s == "" {
		tok.pos++
		return *at, &problem{at: &tok.pos}
	}
	return *at, nil
}

func RangedInPlace(a, b int) (sum int, kept any) {
	pair := [2]int{a, b}
	for i, n := range pair[:] {
		sum += n
		if i == 1 && n > 0 {
			return sum, &pair
		}
	}
	return sum, nil
}

func Redeclared(s string, n int) (*int, error) { // want "copy n on the path"
	if s == "" {
		return nil, nil
	}
	p := &n
	n, err := Branch(s, 1)
	return p, err
}

func SmallEachTurn(n int, words []string) (sum int) { // want "assumes that no code compares"
	var all []nest
	for _, word := range words {
		if word == "" {
			all = append(all, nest{at: &n})
		}
	}
	for _, each := range all {
		sum += *each.at
	}
	return sum
}
