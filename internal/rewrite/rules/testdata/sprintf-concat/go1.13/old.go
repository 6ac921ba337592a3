package fixture

import "fmt"

func Key(prefix, name string) string {
	return fmt.Sprintf("%s%s", prefix, name) // want "no longer be a copy"
}
