package fixture

import "fmt"

func Key(prefix, name string) string {
	return fmt.Sprintf("%s%s", prefix, name) // want "without fmt"
}

func Head(doc string) map[string]bool {
	return map[string]bool{fmt.Sprint(doc[:min(len(doc), 2)]): true} // want "without fmt"
}

func OnlyLookedUp(prefix, name string) int {
	key := fmt.Sprintf("%s%s", prefix, name) // want "without fmt"
	return map[string]int{"a": 1}[key]
}

func CopiedAnyway(name string) string {
	return fmt.Sprint(name) + "." // want "without fmt"
}

func switchedBeforeRefill(view string, refill func() string) bool {
	switch fmt.Sprint(view) { // want "without fmt"
	case refill():
		return true
	}
	return false
}
