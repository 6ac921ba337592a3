//go:build never

package fixture

type (
	word   = int32
	rank   = float64
	reader = io.Reader
	number = *big.Float
)

const (
	suffix  = ""
	lineEnd = "\r\n"
	nothing = "-"
)
