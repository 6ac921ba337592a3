package fixture

import "strings"

func ReadsCapacity(path string) int {
	var r []string
	for s := range strings.SplitSeq(path, "/") { // want "capacity"
		if s != "" {
			r = append(r, s)
		}
	}
	return cap(r)
}

func OtherFilters(path string) (long, prefilled, stopped []string) {
	for _, s := range strings.Split(path, "/") {
		if len(s) > 1 {
			long = append(long, s)
		}
	}
	prefilled = []string{"root"}
	for _, s := range strings.Split(path, "/") {
		if s != "" {
			prefilled = append(prefilled, s)
		}
	}
	for _, s := range strings.Split(path, "/") {
		if s == "" {
			break
		}
		stopped = append(stopped, s)
	}
	return long, prefilled, stopped
}

func UsesIndex(path string) (last int) {
	for i, p := range Explode(path) {
		last = i + len(p)
	}
	return last
}

func NoSliceBefore(s string) (parts []string) {
	for part := range strings.SplitSeq(s, "/") { // want "room for the empty parts"
		if part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}
