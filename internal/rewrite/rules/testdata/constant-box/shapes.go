package fixture

import "context"

type contextKey string

// userKey is for the user's name.
var userKey = contextKey("user")

var (
	// limit is the most that fits.
	limit    = 1000 // in bytes
	counters []int
)

var greeting = "hello"

func WithUser(name string) any {
	return context.WithValue(context.Background(), userKey, name).Value(userKey) // want "make userKey a constant"
}

func Limit(n int) any {
	if n < limit {
		return n + len(counters)
	}
	return limit // want "make limit a constant"
}

func Greeting() []any {
	return []any{greeting} // want "assumes that no build sets greeting"
}
