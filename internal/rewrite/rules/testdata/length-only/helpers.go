package fixture

type Column struct{ Table, Name string }

func (c Column) qualified() string { return c.Table + "." + c.Name }

func ThroughHelper(c Column) int {
	return 2 * len(c.qualified()) // want "measure c.qualified()"
}

func marked(s string, n int) string { return s + "!" }

func OperandDropped(s string, xs []int) int { return len(marked(s, xs[0])) }
