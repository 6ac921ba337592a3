//go:build never

package fixture

type label string
