//go:build never

package fixture

func (mode) String() string { return "mode" }

const lineFormat = "%d\r\n"
