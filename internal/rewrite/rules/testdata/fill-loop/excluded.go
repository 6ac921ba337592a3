//go:build never

package fixture

const (
	tracing = true
	first   = 1
	depth   = -1
)
