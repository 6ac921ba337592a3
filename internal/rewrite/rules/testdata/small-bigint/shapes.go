package fixture

import (
	"math/big"
	"strconv"
)

func Parse(s string, n int64) (all []*big.Int, oks []bool) {
	for _, text := range []string{s, strconv.FormatInt(n, 10), "0", "-0", "+7", "1_0", "0x1", "007", "999999999999999999", "-", "42" + s} {
		z, ok := new(big.Int).SetString(text, 10) // want "2 SetString calls"
		var used big.Int
		used.SetInt64(n)
		used.SetString(text, 10)
		all, oks = append(all, z, &used), append(oks, ok)
	}
	return all, oks
}
