//go:build never

package fixture

func init() { mocked = nil }
