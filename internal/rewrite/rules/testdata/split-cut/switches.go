package fixture

import "strings"

func ByCount(s string) string {
	parts := strings.Split(s, "/") // want "on the stack"
	switch len(parts) {
	case 1:
		return parts[0]
	case 2, 3:
		return parts[1]
	}
	return "many"
}

func ByCountInHeader(s string) string {
	switch parts := strings.Split(s, "/"); len(parts) { // want "on the stack"
	case 2:
		return parts[1] + parts[0]
	default:
		return parts[2]
	}
}

func ByUnknownCount(s string, n int) string {
	parts := strings.Split(s, "/") // want "on the stack"
	switch len(parts) {
	case n:
		return parts[0]
	}
	return ""
}
