package fixture

import "strings"

func word_weight(s string) int {
	if len(s) < 2 {
		return len(s) // want "split off the slow path"
	}
	sum := 0
	for _, part := range strings.Fields(s) {
		sum += strings.Count(part, "a") + strings.Index(part, "b")
		sum += strings.LastIndex(part, "c") + len(strings.ToLower(part))
		sum += len(strings.TrimSpace(part)) + strings.IndexByte(part, 0)
	}
	return sum
}

func WordWeight(s string) int { return word_weight(s) }
