package fixture

type namer interface{ name(int) string }

type digits struct{}

var early = namer(digits{}).name(1)

func (digits) name(n int) string {
	words := map[int]string{0: "zero", 1: "one"} // want "as nameWords"
	return words[n]
}

func Early(n int) string { return early + digits{}.name(n) }
