package fixture

import (
	. "fmt"
	. "regexp"
	. "sort"
	. "strconv"
	. "strings"
)

// Calls through a dot import are unknown to the rules, which leave them alone.
func Calls(text string, ids, others []int) (string, bool) {
	Sort(IntSlice(ids))
	SliceStable(others, func(i, j int) bool { return others[i] < others[j] })
	var b Builder
	for _, part := range Split(text, ",") {
		Fprintf(&b, "%s=%d", ToLower(part), len(Fields(part)))
		b.WriteString(Sprintf("%s", Split(part, "/")[0]))
		b.Write(append([]byte(nil), Itoa(len(part))...))
	}
	return b.String(), MustCompile(`^a`).MatchString(text) || ToLower(text) == "abc"
}
