package fixture

import "math/big"

type amount struct{ big.Int }

func NotAMatch(s string) (*big.Int, *big.Int) {
	var a amount
	x, _ := a.SetString(s, 10)
	y, _ := new(big.Int).SetString("0"+s, 0)
	return x, y
}

func Replaced() *big.Int {
	z := big.NewInt(1)
	swap := func() string {
		z = big.NewInt(2)
		return "3"
	}
	z.SetString(swap(), 10) // want "order"
	return z
}
