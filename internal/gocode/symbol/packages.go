package symbol

import (
	"path"
	"strings"
)

// PackageName returns what code calls a package by convention: rand for math/rand/v2,
// yaml for gopkg.in/yaml.v3, and isatty for go-isatty. It takes an import path, or a
// folder as a binary names it.
func PackageName(importPath string) string {
	dir, name := path.Split(WithoutVersion(importPath))
	// No module's path ends in /v0 or /v1, so those are names.
	if dir != "" && isMajorVersion(name) && name != "v0" && name != "v1" {
		name = path.Base(dir)
	}
	if stem, version, ok := strings.Cut(name, "."); ok && isMajorVersion(version) {
		name = stem
	}
	return strings.TrimPrefix(name, "go-")
}

func isMajorVersion(element string) bool {
	number, ok := strings.CutPrefix(element, "v")
	return ok && isNumber(number)
}

// WithoutVersion removes a module's version from a path that a binary names. What
// -trimpath leaves, "a.io/m@v1.2.0/p/f.go", so becomes an import path and a file's name.
func WithoutVersion(built string) string {
	at := strings.LastIndex(built, "@v")
	if at < 0 {
		return built
	}
	if slash := strings.IndexByte(built[at:], '/'); slash >= 0 {
		return built[:at] + built[at+slash:]
	}
	return built[:at]
}

// IsRuntime reports whether a symbol is of the runtime itself. Those of packages such
// as runtime/pprof are not.
func IsRuntime(symbol string) bool {
	return isOfPackage(symbol, "runtime") || strings.HasPrefix(symbol, "internal/runtime/")
}

// IsTesting reports whether a symbol is of the code that runs tests and benchmarks.
// Those of libraries for tests, such as testing/iotest, are not.
func IsTesting(symbol string) bool {
	return isOfPackage(symbol, "testing") || strings.HasPrefix(symbol, "testing/internal/")
}

// isOfPackage tries the prefix first, as that settles most symbols at once.
func isOfPackage(symbol, importPath string) bool {
	return strings.HasPrefix(symbol, importPath) && Package(symbol) == importPath
}

// IsStandard reports whether a path starts with a folder of the standard library.
// It knows none that is newer than whet.
func IsStandard(importPath string) bool {
	switch first, _, _ := strings.Cut(importPath, "/"); first {
	case "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "database", "debug",
		"embed", "encoding", "errors", "expvar", "flag", "fmt", "go", "hash", "html", "image", "index", "internal",
		"io", "iter", "log", "maps", "math", "mime", "net", "os", "path", "plugin", "reflect", "regexp", "runtime",
		"slices", "sort", "strconv", "strings", "sync", "syscall", "testing", "text", "time", "unicode", "unique",
		"vendor", "weak":
		return true
	}
	return false
}

// MayBeStandard reports whether a path starts with no host's name. That holds in
// GOROOT for every release, but also in a module that is named "shop".
func MayBeStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}
