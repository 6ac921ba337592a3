package symbol

import "strings"

// Elided stands for type arguments in a stack, and in a profile in text.
const Elided = "[...]"

// Elide returns a symbol as the runtime prints it, with [Elided] for all from its
// first bracket to its last.
func Elide(symbol string) string {
	first, last := strings.IndexByte(symbol, '['), strings.LastIndexByte(symbol, ']')
	if first <= 0 || last < first {
		return symbol
	}
	return symbol[:first] + Elided + symbol[last+1:]
}

// Unescape restores the dots in a symbol's import path: yaml.v3 for yaml%2ev3.
func Unescape(symbol string) string { return strings.ReplaceAll(symbol, "%2e", ".") }

// Short returns a symbol for a table or a chart: elided, and without its package's
// folders. It is still part of the whole name, so a search for it finds that.
func Short(symbol string) string {
	symbol = Elide(symbol)
	if isGenerated(symbol) {
		return Unescape(symbol)
	}
	head, _, _ := strings.Cut(symbol, "(")
	start := strings.LastIndexByte(head, '/') + 1
	// In math/rand/v2.IntN the last folder alone says nothing.
	if last, _, _ := strings.Cut(symbol[start:], "."); start > 0 && isMajorVersion(last) {
		start = strings.LastIndexByte(symbol[:start-1], '/') + 1
	}
	return Unescape(symbol[start:])
}

// Unqualified returns a symbol for where there is no room for [Short]: elided, and without its package.
func Unqualified(symbol string) string {
	_, local := cutPackage(Elide(symbol))
	return Unescape(local)
}

// AsCalled returns a symbol for a sentence, as code in another package would write
// it: "rand.Perm", "lru.(*Cache).Get".
func AsCalled(symbol string) string {
	importPath, local := cutPackage(symbol)
	return Name{importPath, withoutTypeArguments(local)}.String()
}

// String qualifies the name by its package's: "bytes.Buffer.Write".
func (n Name) String() string {
	if n.Package == "" {
		return n.Local
	}
	return PackageName(n.Package) + "." + n.Local
}
