package fixture

import "strings"

func Pair(s string) string {
	parts := strings.Split(s, "/") // want "cut s at"
	if len(parts) == 2 {
		return parts[1] + parts[0]
	}
	return s
}

func First(s string) string {
	head := strings.Split(s, "/")[0] // want "cut s at"
	return head
}
