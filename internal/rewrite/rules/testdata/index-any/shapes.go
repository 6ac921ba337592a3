package fixture

import "strings"

const marks = "/\n%"

func Search(s string) (int, bool, bool) {
	return strings.IndexAny(s, marks), !strings.ContainsAny(s, "Aa"), strings.ContainsAny(s, ".,") == (s > "a") // want "3 search calls"
}
