package fixture

import (
	"bytes"
	"fmt"
)

func OwnByte(text string) string {
	b := bytes.NewBuffer([]byte(text)[:len(text):len(text)])
	head := b.Next(len(text))
	for i := range head {
		fmt.Fprintf(b, "-%d", head[i]) // want "without fmt"
		break
	}
	return b.String()
}

func Capacity(s string) int {
	var b bytes.Buffer
	fmt.Fprintf(&b, "<%s>", s) // want "capacity"
	return b.Cap()
}
