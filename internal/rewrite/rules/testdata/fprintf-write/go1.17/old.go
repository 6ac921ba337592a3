package fixture

import (
	"bytes"
	"fmt"
)

func Pair(key string, r rune) []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s=%c", key, r) // want "without fmt"
	return b.Bytes()
}
