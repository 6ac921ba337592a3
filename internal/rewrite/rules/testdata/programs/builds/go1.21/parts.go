package fixture

import (
	"os"
	"strings"
)

func Longest(path string) (n int) {
	for _, name := range strings.Split(path, string(os.PathSeparator)) {
		if name == "" {
			continue
		}
		n = max(n, len(name))
	}
	return n
}
