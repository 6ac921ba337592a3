package fixture

import (
	"fmt"
	"strings"
)

func Changed(s string) string {
	parts := strings.Split("a,b", ",")
	parts[0] += s
	return parts[0]
}

func HandedOut() []string { return strings.Fields("a b") }

var prefix = "x"

func prefixed(s string) string { return prefix + s }

func ReadsVariable(s string) string {
	prefix = s
	return prefixed("a")
}

func LocalConstant() string {
	const word = "a"
	return strings.ToUpper(word)
}

var order []string

func record(s string) string {
	order = append(order, s)
	return s
}

var (
	early = record(banner())
	late  = record("late")
)

func banner() string {
	return strings.ToUpper("early") // want "order in which package variables are initialised"
}

func Order() []string { return order }

func RunsOnce() (n int) {
	for range strings.SplitSeq("a,b", ",") {
		n++
	}
	return n
}

func LiteralWouldDo() string { return fmt.Sprintf("NOT") }
