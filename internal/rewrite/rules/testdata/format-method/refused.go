package fixture

import (
	"fmt"
	"math/big"
	"reflect"
)

type word string

func (w word) String() string { return string(w) }

func NeedsFmt(s string, n int64) []string {
	var held fmt.Stringer = word(s)
	return []string{
		fmt.Sprint(reflect.ValueOf(n)),
		fmt.Sprint(big.NewInt(n)),
		fmt.Sprintf("%q", held),
		fmt.Sprint(held, n),
	}
}

func Replaced(s string) string {
	var held fmt.Stringer = word(s)
	replace := func() string { held = word("b"); return "" }
	return fmt.Sprintf("%v%s", held, replace()) // want "order in which things"
}
