package fixture

import "fmt"

func Copied(s string) string {
	var v interface{} = s
	return fmt.Sprint(v) // want "skip fmt"
}
