package fixture

import "fmt"

func Clock(h, m int) string {
	return fmt.Sprintf("%02d:%02d", h, m) // want "without fmt"
}

func Zeros(n int64, b byte) string {
	return fmt.Sprintf("%05d %02x %032b %020v", n, b, b, n) // want "without fmt"
}

func Columns(name string, n int, f float64, ok bool, r rune) string {
	return fmt.Sprintf("%-10s|%4s|%5d|%-4x|%8.2f|%-6v|%6t|%3c|%3s", name, name, n, n, f, f, ok, r, "é") // want "without fmt"
}

func PaddedCopy(name string) string {
	return fmt.Sprintf("%-2s", name) // want "without fmt"
}
