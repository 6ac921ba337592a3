package fixture

import (
	"slices"
	"strings"
)

func Sorted(words []string) string {
	var parts []string
	for _, word := range words {
		parts = append(parts, word)
	}
	slices.Sort(parts)
	return strings.Join(parts, ",") // want "more than the Join"
}

func Closure(word string) string {
	var parts []string
	add := func() { parts = append(parts, word) }
	add()
	return strings.Join(parts, ",") // want "closure"
}

func Jumps(words []string) string {
	var parts []string
again:
	for i := range words {
		parts = append(parts, words[i])
	}
	if len(parts) == 1 {
		goto again
	}
	return strings.Join(parts, ",") // want "goto"
}

func SeparatorChanges(words []string, sep string) string {
	var parts []string
	for _, word := range words {
		parts = append(parts, word)
		sep = word
	}
	return strings.Join(parts, sep) // want "separator"
}

func SeparatorOfTheTurn(words []string) (last string) {
	var parts []string
	for _, word := range words {
		parts = append(parts, word)
		last = strings.Join(parts, word) // want "separator"
	}
	return last
}

func Gaps(words []string) string {
	parts := make([]string, len(words))
	for i, word := range words {
		if word == "a" {
			break
		}
		parts[i] = word
	}
	return strings.Join(parts, ",") // want "in order"
}

func Backwards(words []string) string {
	parts := make([]string, len(words))
	for i, word := range words {
		parts[len(words)-1-i] = word
	}
	return strings.Join(parts, ",") // want "in order"
}

func StartsFull(words []string) string {
	parts := make([]string, len(words))
	for _, word := range words {
		parts = append(parts, word)
	}
	return strings.Join(parts, ",") // want "in order"
}

func NegativeSize(word string, n int) string {
	parts := make([]string, 0, n)
	parts = append(parts, word)
	return strings.Join(parts, ",") // want "may panic"
}

func OnlyForTheSize(word string) string {
	fields := strings.Fields(word)
	parts := make([]string, 0, len(fields))
	parts = append(parts, word)
	return strings.Join(parts, ",") // want "all that a variable"
}

func Numbered(words []string) string {
	var parts []string
	for range words {
		parts = append(parts, "-", words[len(parts)/2])
	}
	return strings.Join(parts, ",") // want "depends on those before"
}

func Changed(s string) (string, string) {
	change := func() string { s += "!"; return "" }
	parts := []string{s, change()}
	return strings.Join(parts, ","), // want "order in which things"
		strings.Join([]string{s, change()}, ",") // want "order in which things"
}

func LoneElement(words []string) string {
	var kept []string
	for _, word := range words {
		kept = append(kept, word)
	}
	return strings.Join(kept, ",") // want "a lone element would be copied"
}

func NotReached(words []string) string {
	kept := []string{"a", "b"}
	for _, word := range words {
		kept = append(kept, word)
	}
	if len(kept) > 5 {
		return "too many"
	}
	return strings.Join(kept, ",") // want "Join is not reached"
}
