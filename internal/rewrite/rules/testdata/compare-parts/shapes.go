package fixture

import (
	"bytes"
	"strings"
)

func Equal(s, dir, name string) bool {
	return dir+"/"+name != s // want "compare part by part"
}

func Under(path, dir string) bool {
	return strings.HasPrefix(path, dir+"a") || strings.HasSuffix(path, "a"+dir) // want "in 2 tests"
}

func Brand(raw []byte, brands [][]byte) bool {
	for _, brand := range brands {
		if bytes.Equal(raw[1:3], append([]byte("a"), brand...)) { // want "compare part by part"
			return true
		}
	}
	return false
}

func Starts(raw []byte, tag string) bool {
	return bytes.HasPrefix(raw, append([]byte{'a'}, tag...)) // want "compare part by part"
}

func qualified(pkg, name string) string { return pkg + "." + name }

func ThroughHelper(s, pkg, name string) bool {
	return s == qualified(pkg, name) // want "compare part by part"
}

func AfterCall(s string, t string) bool {
	var b strings.Builder
	b.WriteString(t)
	return s == b.String()+"a" // want "compare part by part"
}
