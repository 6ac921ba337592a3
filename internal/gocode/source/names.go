package source

import (
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

// SplitFunction parts "a/b%2ev2.(*T[...]).M" into "a/b.v2" and "(*T).M".
func SplitFunction(symbol string) (importPath, name string) {
	if importPath, name = prof.CutPackage(withoutTypeArguments(symbol)); importPath == "" {
		return name, ""
	}
	return importPath, name
}

// ShortFunction is [prof.AsCalled] with no type arguments.
func ShortFunction(symbol string) string { return prof.AsCalled(withoutTypeArguments(symbol)) }

func withoutTypeArguments(symbol string) string {
	if open, end := strings.IndexByte(symbol, '['), strings.LastIndexByte(symbol, ']'); 0 <= open && open < end {
		return symbol[:open] + symbol[end+1:]
	}
	return symbol
}

// A plainName is a symbol's parts, with "T.M" for "(*T[int]).M".
type plainName struct{ importPath, name string }

func plain(symbol string) plainName {
	importPath, name := SplitFunction(symbol)
	return plainName{importPath, strings.Replace(strings.TrimPrefix(name, "(*"), ")", "", 1)}
}
