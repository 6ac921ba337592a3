package fixture

import (
	"bytes"
	"fmt"
	"strings"
)

func FullBuffer(n uint8) []byte {
	var b bytes.Buffer
	long := strings.Repeat("a", 127)
	fmt.Fprintf(&b, "%s%d", long, n%10) // want "without fmt"
	return b.Bytes()
}
