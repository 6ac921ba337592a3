package fixture

import "bytes"

type source string

func otherType(runes source) string {
	var b bytes.Buffer
	for _, r := range runes {
		b.WriteRune(r)
	}
	return b.String()
}
