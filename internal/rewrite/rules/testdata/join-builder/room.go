package fixture

import "strings"

func RoomAhead(words []string) string {
	var parts []string
	if len(words) > 0 {
		parts = make([]string, 0, len(words))
	}
	for _, word := range words {
		parts = append(parts, word)
	}
	return strings.Join(parts, ",") + "." // want "build the join"
}

func RoomAtFirstUse(words []string) string {
	var parts []string
	for _, word := range words {
		if word != "a" {
			if parts == nil {
				parts = make([]string, 0, len(words))
			}
			parts = append(parts, word)
		}
	}
	return strings.Join(parts, ",") + "." // want "build the join"
}

func StartedAgain(words []string) string {
	var parts []string
	for _, word := range words {
		if len(word) > 0 {
			parts = make([]string, 0, len(word))
		}
		parts = append(parts, word)
	}
	return strings.Join(parts, ",") // want "more than the Join"
}

func RoomThatPanics(words []string, n int) string {
	var parts []string
	for _, word := range words {
		if parts == nil {
			parts = make([]string, 0, n)
		}
		parts = append(parts, word)
	}
	return strings.Join(parts, ",") // want "more than the Join"
}
