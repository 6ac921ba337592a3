package source

import (
	"net/url"
	"path"
	"strings"
)

// SplitFunction parts "a/b%2ev2.(*T[...]).M" into "a/b.v2" and "(*T).M".
func SplitFunction(symbol string) (importPath, name string) {
	if open, end := strings.IndexByte(symbol, '['), strings.LastIndexByte(symbol, ']'); 0 <= open && open < end {
		symbol = symbol[:open] + symbol[end+1:]
	}
	dir, last := path.Split(symbol)
	last, name, _ = strings.Cut(last, ".")
	if unescaped, err := url.PathUnescape(last); err == nil {
		last = unescaped
	}
	return dir + last, name
}

// ShortFunction drops the folders of a symbol's package, and its type arguments.
func ShortFunction(symbol string) string {
	importPath, name := SplitFunction(symbol)
	return strings.TrimSuffix(path.Base(importPath)+"."+name, ".")
}

// A plainName is a symbol's parts, with "T.M" for "(*T[int]).M".
type plainName struct{ importPath, name string }

func plain(symbol string) plainName {
	importPath, name := SplitFunction(symbol)
	return plainName{importPath, strings.Replace(strings.TrimPrefix(name, "(*"), ")", "", 1)}
}
