package fixture

type managed struct{ ns []int }

func (l *managed) add(n int) {
	l.ns = append(l.ns, n)
}

func (l *managed) room() int { return cap(l.ns) }

type busy struct{ ns []int }

func (l *busy) add(next func() int) { l.ns = append(l.ns, next()) }

// Which panic comes first is the compiler's choice.
func (l *busy) divide(n int) { l.ns = append(l.ns, 1/n) }
