//go:build never

package fixture

var _ visitor = tested{}
