package prof

import (
	"net/url"
	"path"
	"strings"
)

// PackageOf returns the import path in a function's name, or "" if it has none.
func PackageOf(function string) string {
	importPath, _ := CutPackage(function)
	return importPath
}

// CutPackage parts "a/b%2ev2.(*T).M" into "a/b.v2" and "(*T).M". The import path
// is "" if there is none.
func CutPackage(function string) (importPath, name string) {
	// Type arguments and receivers hold paths of their own.
	head := function
	if i := strings.IndexAny(head, "[("); i >= 0 {
		head = head[:i]
	}
	last := strings.LastIndexByte(head, '/') + 1
	dot := strings.IndexByte(head[last:], '.')
	if dot < 0 {
		return "", function
	}
	importPath, name = head[:last+dot], function[last+dot+1:]
	// The linker writes yaml%2ev3, and some tools undo that.
	if version, rest, ok := strings.Cut(name, "."); ok && strings.HasPrefix(importPath, "gopkg.in/") && isMajorVersion(version) {
		importPath, name = importPath+"."+version, rest
	}
	if unescaped, err := url.PathUnescape(importPath); err == nil {
		importPath = unescaped
	}
	return importPath, name
}

// AsCalled names a function as code in another package does: rand.Perm.
func AsCalled(function string) string {
	importPath, name := CutPackage(function)
	if importPath == "" {
		return function
	}
	return PackageName(importPath) + "." + name
}

// PackageName returns what code calls a package by convention: rand for
// math/rand/v2, and yaml for gopkg.in/yaml.v3. No module's path ends in /v0 or
// /v1, so those are names.
func PackageName(importPath string) string {
	dir, name := path.Split(importPath)
	if dir != "" && isMajorVersion(name) && name != "v0" && name != "v1" {
		name = path.Base(dir)
	}
	if stem, version, ok := strings.Cut(name, "."); ok && isMajorVersion(version) {
		return stem
	}
	return name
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
