package symbol

import (
	"net/url"
	"slices"
	"strings"
)

// A Name is a symbol less what only the linker needs: escapes, type arguments, and
// the marks of a pointer receiver. All instances of a generic have the same one.
type Name struct {
	Package string // the import path, or "" if there is none
	Local   string // "Tree.Search", "Tree.Search.func1"
}

// Parse returns the name in a symbol.
func Parse(symbol string) Name {
	importPath, local := cutPackage(symbol)
	local = withoutTypeArguments(local)
	if strings.Contains(local, "(*") {
		local = strings.ReplaceAll(strings.ReplaceAll(local, "(*", ""), ")", "")
	}
	return Name{importPath, local}
}

// Package returns the import path in a symbol, or "" if it has none. It allocates
// only for a path that has a dot in its last element, or another escape.
func Package(symbol string) string {
	importPath, _ := cutPackage(symbol)
	return importPath
}

// cutPackage parts "a/b%2ev2.(*T).M" into "a/b.v2" and "(*T).M".
func cutPackage(symbol string) (importPath, local string) {
	if isGenerated(symbol) {
		return "", symbol
	}
	head := symbol
	if bracket := strings.IndexAny(symbol, "[("); bracket >= 0 {
		head = symbol[:bracket]
	}
	lastElement := strings.LastIndexByte(head, '/') + 1
	dot := strings.IndexByte(head[lastElement:], '.')
	if dot < 0 || lastElement+dot == 0 {
		return "", symbol
	}
	end := lastElement + dot
	// Some tools undo the escape in gopkg.in/yaml%2ev3.
	if strings.HasPrefix(symbol, "gopkg.in/") {
		if version, _, more := strings.Cut(symbol[end+1:], "."); more && isMajorVersion(version) {
			end += len(".") + len(version)
		}
	}
	importPath, local = symbol[:end], symbol[end+1:]
	if unescaped, err := url.PathUnescape(importPath); err == nil {
		importPath = unescaped
	}
	return importPath, local
}

// isGenerated reports whether a symbol is one that the toolchain makes for a type or
// for itself. Any path in it is that of a type.
func isGenerated(symbol string) bool {
	return strings.HasPrefix(symbol, "type:") || strings.HasPrefix(symbol, "go:")
}

// withoutTypeArguments removes each list of them. A closure that was inlined may
// have several: "F[int].G[int].func1".
func withoutTypeArguments(local string) string {
	if isGenerated(local) { // its brackets are those of an array
		return local
	}
	var kept strings.Builder
	for {
		open := strings.IndexByte(local, '[')
		if open < 0 {
			break
		}
		length := bracketed(local[open:])
		if length == 0 {
			break
		}
		kept.WriteString(local[:open])
		local = local[open+length:]
	}
	if kept.Len() == 0 {
		return local
	}
	return kept.String() + local
}

// bracketed returns the length of the list in brackets that starts text, or 0 if it
// is never closed. Brackets in a struct's quoted tag do not count.
func bracketed(text string) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[':
			depth++
		case c == ']' && depth == 1:
			return i + 1
		case c == ']':
			depth--
		}
	}
	return 0
}

// IsWithin reports whether the name is a declaration's own, or that of a closure or
// wrapper that the compiler made from it.
func (n Name) IsWithin(declaration Name) bool {
	rest, ok := strings.CutPrefix(n.Local, declaration.Local)
	endsAtPart := rest == "" || isSeparator(rune(rest[0]))
	return ok && endsAtPart && n.Package == declaration.Package
}

// Last returns the name's last part, which for a method is its name without its type's.
func (n Name) Last() string { return n.Local[strings.LastIndexByte(n.Local, '.')+1:] }

// Mentions reports whether an identifier is any part of the name. A closure's code
// may lie in any function that its name mentions, if that was inlined.
func (n Name) Mentions(identifier string) bool {
	return slices.Contains(strings.FieldsFunc(n.Local, isSeparator), identifier)
}

func isSeparator(r rune) bool { return r == '.' || r == '-' }

// IsInitialiser reports whether the code is, or lies within, a func init or the
// value of a package-level variable.
func (n Name) IsInitialiser() bool {
	return slices.ContainsFunc([]string{"init", "glob", "map.init"}, func(initialiser string) bool {
		return n.IsWithin(Name{n.Package, initialiser})
	})
}

// IsClosure reports whether the code is a function literal. The body of a loop and
// the wrapper of a call are not.
func (n Name) IsClosure() bool {
	dot := strings.LastIndexByte(n.Local, '.')
	if dot < 0 {
		return false
	}
	outer, last := n.Local[:dot], n.Local[dot+1:]
	if isNumber(last) {
		return outer != "init" && outer != "map.init" // which are numbered too
	}
	number, ok := strings.CutPrefix(last, "func")
	return ok && isNumber(number)
}

// IsClosureOf reports whether the code is a function literal that is written in a
// declaration, and not in some function that was inlined there.
func (n Name) IsClosureOf(declaration Name) bool {
	return n.IsClosure() && n.Package == declaration.Package && strings.HasPrefix(n.Local, declaration.Local+".func")
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
