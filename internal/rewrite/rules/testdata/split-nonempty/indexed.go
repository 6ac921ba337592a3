package fixture

import "strings"

func Counted(path string) []string {
	s := strings.Split(path, "/") // want "in one scan"
	r := []string{}
	for i := 0; i < len(s); i++ {
		if s[i] != "" {
			r = append(r, s[i])
		}
	}
	return r
}

func NamedResult(list, sep string) (items []string) {
	all := strings.Split(list, sep) // want "in place"
	for k := range all {
		item := all[k]
		if len(item) == 0 {
			continue
		}
		items = append(items, item)
	}
	return
}

func NamesClash(start string) (parts []string) {
	all := strings.Split(start, "/") // want "in one scan, in "
	for i := range len(all) {
		if part := all[i]; part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

func OtherElement(path string) (kept []string) {
	s := strings.Split(path, "/")
	for i := 0; i < len(s); i++ {
		if s[i] != "" {
			kept = append(kept, s[0])
		}
	}
	return kept
}

func SeparatorHidden(path string) (n int) {
	for _, delimiter := range Explode(path) { // want "one by one"
		n = 10*n + len(delimiter)
	}
	return n
}
