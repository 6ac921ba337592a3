package fixture

type shown struct{ a, b int }

func (s shown) visit(int) visitor { return s } // want "assumes that no code prints"

var kept visitor

func keep(v visitor) { kept = v }

func Kept(n int) bool {
	keep(shown{n, 1})
	return kept.visit(n) != nil
}
