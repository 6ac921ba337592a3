package fixture

type counting struct{ depth, limit int }

func (c counting) visit(int) visitor {
	c.depth++
	return c // want "may change"
}

type reused struct{ a, b int }

func (r reused) visit(int) visitor { return r } // want "may change"

func Reused(n int) {
	r := reused{}
	for range 2 {
		r.a++
		keep(r)
	}
	walk(counting{}, n)
}

type asserted struct{ a, b int }

func (a asserted) visit(int) visitor { return a } // want "other than in a local"

func isAsserted(v visitor) bool {
	_, ok := v.(asserted)
	return ok
}

type listed struct{ a, b int }

func (l listed) visit(int) visitor { return l } // want "other than in a local"

func all() []visitor { return []visitor{listed{}} }

type tested struct{ a, b int }

func (t tested) visit(int) visitor { return t } // want "another build"

type small struct{ total *int }

func (s small) visit(int) visitor { return s }

type late struct{ a, b int }

func (l late) visit(int) visitor { return l } // want "may change"

func visited(v visitor) int {
	v.visit(0)
	return 1
}

func Late(n int) int {
	l := late{b: n}
	l.a = visited(l)
	return l.a
}
