package rules

// This file has the part of constant-switch that writes the function.

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// A switchWriter writes the function that stands for a set, in the file of its literal.
type switchWriter struct {
	constantSet
	*change
	gives searchResult
	name  string
	// valueOnly names a second function, if only some searches take both results.
	valueOnly string
}

func (s constantSet) rewrite(fn *facts.Func) *change {
	c := newChange(fn)
	w := switchWriter{constantSet: s, change: c.at(s.literal), gives: s.results(fn)}
	w.name = s.functionName(c, w.gives)
	if w.gives == wantsBoth && slices.ContainsFunc(s.searches, func(search setSearch) bool { return search.wants == wantsValue }) {
		w.valueOnly = c.choose(s.isFree(fn), []string{w.name + "OrZero"})
	}
	w.replaceTable()
	innerFirst := slices.SortedFunc(slices.Values(s.searches), func(a, b setSearch) int { return cmp.Compare(a.at.End(), b.at.End()) })
	for _, search := range innerFirst {
		if search.wants == wantsValue && w.valueOnly != "" {
			search.callInstead(c.at(search.at), w.valueOnly, wantsValue)
		} else {
			search.callInstead(c.at(search.at), w.name, w.gives)
		}
	}
	if s.maySeeItEmpty(fn) {
		c.assuming("no initialiser relies on when %s is filled", s.variable.Name())
	}
	return c.titled("search %s with a switch, in %s", count(len(s.literal.Elts), "constant"), w.name)
}

// results returns what the function must give to serve all the searches.
func (s constantSet) results(fn *facts.Func) searchResult {
	switch {
	case s.isMembership(fn):
		return wantsPresence
	case every(s.searches, func(search setSearch) bool { return search.wants == wantsValue }):
		return wantsValue
	}
	return wantsBoth
}

func (s constantSet) isFree(fn *facts.Func) func(string) bool {
	return func(name string) bool {
		return every(s.searches, func(search setSearch) bool { return fn.Around(search.at).FreeInPackage(name) })
	}
}

func (s constantSet) functionName(c *change, gives searchResult) string {
	if s.isGlobal() && gives != wantsPresence {
		return s.variable.Name()
	}
	var own string
	if s.variable != nil {
		own = telling(strings.Trim(s.variable.Name(), "_"))
	}
	verb, noun := "lookUp", "table"
	if gives == wantsPresence {
		verb, noun = "in", "set"
	}
	return c.choose(s.isFree(c.fn), []string{camel(verb, own), camel(verb, shortName(c.fn), cmp.Or(own, noun))})
}

// replaceTable adds the function, which takes over the comments of the table's variable.
func (w switchWriter) replaceTable() {
	var declaration ast.Node
	if w.isGlobal() {
		declaration = globalDeclaration(w.fn, w.variable)
	} else if def, ok := w.fn.Definition(w.variable); ok {
		declaration = def.Stmt
	}
	code := w.comment(declaration) + w.function()
	if declaration == w.fn.Decl {
		w.replaceSpan(w.startWithComment(declaration), w.endWithComment(declaration), code)
		return
	}
	w.insert(w.endWithComment(w.fn.Decl), "\n\n"+code)
	if declaration != nil {
		w.removeDeclaration(declaration)
	}
}

func (w switchWriter) comment(declaration ast.Node) string {
	text := "// " + w.name + choice(w.gives == wantsPresence, " reports whether key is in a fixed set.\n", " looks key up in a fixed table.\n")
	if declaration == nil {
		return text
	}
	above := w.fn.File.Span(w.startWithComment(declaration), declaration.Pos())
	old := strings.TrimSpace(above + w.fn.File.Span(declaration.End(), w.endWithComment(declaration)))
	switch {
	case old == "":
		return text
	case strings.HasPrefix(old, "// "+w.name+" "):
		return old + "\n"
	}
	return text + "//\n" + old + "\n"
}

func (w switchWriter) function() string {
	unmentioned := func(name string) bool {
		return name != w.name && !facts.Any(w.literal, func(id *ast.Ident) bool { return id.Name == name })
	}
	key := w.choose(unmentioned, []string{"key"})
	parameter, tag := key+" "+w.text(w.keyType), key
	if w.takesBytes(w.fn) {
		parameter, tag = key+" []byte", w.text(w.keyType)+"("+key+")"
	}
	results, missing := "bool", "false"
	if w.gives != wantsPresence {
		zero := w.choose(unmentioned, []string{"zero"})
		results, missing = fmt.Sprintf("(%s %s)", zero, w.text(w.valueType)), zero
	}
	if w.gives == wantsBoth {
		results, missing = strings.TrimSuffix(results, ")")+", _ bool)", missing+", false"
	}
	code := fmt.Sprintf("func %s(%s) %s {\nswitch %s {%s\n}\nreturn %s\n}", w.name, parameter, results, tag, w.cases(), missing)
	if w.valueOnly != "" {
		const wrapper = "\n\nfunc %s(%s) %s {\nvalue, _ := %s(%s)\nreturn value\n}"
		code += fmt.Sprintf(wrapper, w.valueOnly, parameter, w.text(w.valueType), w.name, key)
	}
	return code
}

// cases keeps the literal's order, line breaks and comments. Neighbours with the same result share a case.
func (w switchWriter) cases() string {
	var code strings.Builder
	seen, from, open := map[string]bool{}, w.literal.Lbrace, ""
	for _, element := range w.literal.Elts {
		key, value := w.entry(element)
		exact := w.fn.Info.Types[key].Value.ExactString()
		if seen[exact] {
			continue
		}
		seen[exact] = true
		trailing, leading := w.commentsBetween(from, element.Pos())
		result := w.result(value)
		switch {
		case open == "":
			code.WriteString(trailing + leading + "\ncase ")
		case result != open:
			code.WriteString(":" + trailing + "\n" + open + leading + "\ncase ")
		default:
			code.WriteString("," + trailing + leading + choice(w.fn.File.Line(from) == w.fn.File.Line(element.Pos()), " ", "\n"))
		}
		code.WriteString(w.text(key))
		from, open = element.End(), result
	}
	trailing, leading := w.commentsBetween(from, w.literal.Rbrace)
	return code.String() + ":" + trailing + "\n" + open + leading
}

// result returns the statement for an entry with the given value.
func (w switchWriter) result(value ast.Expr) string {
	if w.gives == wantsPresence {
		return "return true"
	}
	code := w.text(value)
	if literal, ok := value.(*ast.CompositeLit); ok && literal.Type == nil {
		code = w.text(w.valueType) + code
	}
	return "return " + code + choice(w.gives == wantsBoth, ", true", "")
}

// commentsBetween returns the comments on the line of from, and those on later lines.
func (w switchWriter) commentsBetween(from, to token.Pos) (trailing, leading string) {
	file := w.fn.File
	for _, group := range file.Syntax.Comments {
		switch {
		case group.Pos() < from || group.Pos() >= to:
		case file.Line(group.Pos()) == file.Line(from):
			trailing += " " + file.Text(group)
		default:
			leading += "\n" + file.Text(group)
		}
	}
	return trailing, leading
}
