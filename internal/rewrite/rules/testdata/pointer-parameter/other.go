//go:build never

package fixture

var _ = elsewhere(record{})
