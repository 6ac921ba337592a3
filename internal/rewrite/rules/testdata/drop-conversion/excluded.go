//go:build never

package fixture

type payload []rune
