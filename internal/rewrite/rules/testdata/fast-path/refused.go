package fixture

import "strings"

var hook = func(n int) int { return n }

func hooked(s string) int {
	if s == "" {
		return len(s) // want "look at the stack"
	}
	sum := 0
	for _, part := range strings.Fields(s) {
		sum += strings.Count(part, "a") + strings.Index(part, "b")
		sum += strings.LastIndex(part, "c") + len(strings.ToLower(part))
		sum += len(strings.TrimSpace(part)) + strings.IndexByte(part, 0)
	}
	return hook(sum)
}

func dearTest(s string) int {
	if strings.Contains(s, "a") {
		return len(s)
	}
	sum := 0
	for _, part := range strings.Fields(s) {
		sum += strings.Count(part, "a") + strings.Index(part, "b")
		sum += strings.LastIndex(part, "c") + len(strings.ToLower(part))
		sum += len(strings.TrimSpace(part)) + strings.IndexByte(part, 0)
	}
	return sum
}

func asValue(s string) int {
	if s == "" {
		return len(s)
	}
	sum := 0
	for _, part := range strings.Fields(s) {
		sum += strings.Count(part, "a") + strings.Index(part, "b")
		sum += strings.LastIndex(part, "c") + len(strings.ToLower(part))
		sum += len(strings.TrimSpace(part)) + strings.IndexByte(part, 0)
	}
	return sum
}

func short(s string) int {
	if s == "" {
		return 0
	}
	return int(s[0])
}

var weigh = asValue

func Others(s string) int { return hooked(s) + dearTest(s) + weigh(s) + short(s) }
