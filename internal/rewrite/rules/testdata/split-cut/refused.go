package fixture

import "strings"

func Kept(s string) ([]string, string) {
	parts := strings.Split(s, "/")
	return parts, parts[0]
}

func Written(s string) string {
	parts := strings.SplitN(s, "/", 2)
	parts[0] += "!"
	return parts[0]
}

func Pointed(s string) *string { return &strings.Split(s, "/")[0] }

func Reassigned(s string) string {
	parts := strings.SplitN(s, "/", 2)
	if len(parts) < 2 {
		parts = []string{"a", "b"}
	}
	return parts[1]
}

func Capacity(s string) (string, int) {
	parts := strings.SplitN(s, "/", 2)
	return parts[0], cap(parts)
}

func UnknownLimit(s string, n int) string { return strings.SplitN(s, "/", n)[0] }

func NoParts(s string) string {
	if s == "" {
		return strings.SplitN(s, "/", 0)[0]
	}
	return s
}
