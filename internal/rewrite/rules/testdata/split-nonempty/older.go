//go:build go1.21

package fixture

import "strings"

func SkipsItself(path string) (visited string) {
	for _, label := range strings.Split(path, "//") { // want "one by one"
		if label == "" {
			continue
		}
		visited += "<" + label + ">"
	}
	return visited
}

func SeesEmptyParts(path string) (n int) {
	for _, label := range strings.Split(path, "/") {
		if label == "" {
			n++
			continue
		}
		n *= 2
	}
	return n
}
