package fixture

import "strings"

const delimiter = "/"

// Explode returns the segments of path.
func Explode(path string) []string {
	s := strings.Split(path, delimiter) // want "in one scan"
	var r []string
	for _, str := range s {
		if str != "" {
			r = append(r, str)
		}
	}
	return r
}

func NeverNil(list string) ([]string, int) {
	items := []string{}
	// Blank items mean nothing.
	for _, item := range strings.Split(list, ",") { // want "in one scan"
		if len(item) == 0 {
			continue
		}
		items = append(items, item)
	}
	return items, len(items)
}

func AnySeparator(s, sep string) (parts []string) {
	for _, part := range strings.Split(s, sep) { // want "in place"
		if 0 < len(part) {
			parts = append(parts, part)
		}
	}
	return
}

func SizedBySplit(path string) []string {
	all := strings.Split(path, "/") // want "in one scan"
	kept := make([]string, 0, len(all))
	for _, segment := range all {
		if segment != "" {
			kept = append(kept, segment)
		}
	}
	return kept
}

func deleteEmpty(s []string) []string {
	var r []string
	for _, str := range s {
		if str != "" {
			r = append(r, str)
		}
	}
	return r
}

func ThroughHelper(path string) []string {
	return deleteEmpty(strings.Split(path, "/")) // want "in one scan"
}

func ThroughVariable(path string) []string {
	raw := strings.Split(path, "--") // want "in place"
	segments := deleteEmpty(raw)
	return segments
}

func Walk(path string) (visited string) {
	for _, p := range Explode(path) { // want "one by one"
		// Changing the path doesn't change the walk.
		path = ""
		if p == "b" {
			break
		} else if p == "a" {
			continue
		}
		visited += "<" + p + ">"
	}
	return visited
}
