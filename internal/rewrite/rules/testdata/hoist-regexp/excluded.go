//go:build never

package fixture

func takenHostRE() {}
