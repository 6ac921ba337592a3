package prof

import (
	"net/url"
	"strings"
)

// PackageOf returns the import path in a function's name, or "" if it has none.
func PackageOf(function string) string {
	// Type arguments and receivers hold paths of their own.
	head := function
	if i := strings.IndexAny(head, "[("); i >= 0 {
		head = head[:i]
	}
	last := strings.LastIndexByte(head, '/') + 1
	dot := strings.IndexByte(head[last:], '.')
	if dot < 0 {
		return ""
	}
	path := head[:last+dot]
	if unescaped, err := url.PathUnescape(path); err == nil { // The linker writes yaml%2ev3.
		return unescaped
	}
	return path
}

// ShortName returns a function's name for display: without its package's
// folders, and with [...] for type arguments.
func ShortName(function string) string {
	function = elided(function)
	head, _, _ := strings.Cut(function, "(")
	folders := head[:strings.LastIndexByte(head, '/')+1]
	// In math/rand/v2.IntN the last folder alone says nothing.
	if rest := function[len(folders):]; folders != "" && isMajorVersion(rest) {
		folders = folders[:strings.LastIndexByte(folders[:len(folders)-1], '/')+1]
	}
	return strings.ReplaceAll(function[len(folders):], "%2e", ".")
}

func isMajorVersion(name string) bool {
	pkg, _, _ := strings.Cut(name, ".")
	return len(pkg) > 1 && pkg[0] == 'v' && strings.Trim(pkg[1:], "0123456789") == ""
}
