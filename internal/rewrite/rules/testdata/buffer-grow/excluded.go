//go:build never

package fixture

type source func(func(int, rune) bool)
