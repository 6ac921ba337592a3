package fixture

import (
	"strconv"
	"strings"
)

func JoinedAfterAnd(words []string) bool {
	parts := []string{"a", "b"}
	for _, word := range words {
		parts = append(parts, word)
	}
	return len(words) < 3 && strings.Join(parts, ",") == "a,b" // want "Join is not reached"
}

func JoinedAfterElse(words []string) int {
	parts := []string{"a", "b"}
	for _, word := range words {
		parts = append(parts, word)
	}
	if len(words) > 2 {
		parts = append(parts, "c")
	} else if strings.Join(parts, ",") == "a,b" { // want "Join is not reached"
		return 0
	}
	return len(parts)
}

func LongSeparator(separator string, ns []int) (string, bool) {
	var parts []string
	for _, n := range ns {
		if n < 0 {
			return "", false
		}
		parts = append(parts, strconv.Itoa(n))
	}
	return strings.Join(parts, separator), true // want "Join is not reached"
}
