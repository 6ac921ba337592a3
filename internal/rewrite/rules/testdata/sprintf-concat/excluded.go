//go:build never

package fixture

func (mode) String() string { return "mode" }

const lineFormat = "%d\r\n"

type word = uint32

type header struct{ size uint32 }

func handle() uintptr { return 0 }
