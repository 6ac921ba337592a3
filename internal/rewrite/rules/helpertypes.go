package rules

// This file gives new code a helper type with methods.

import (
	"strings"
)

// helperType is [change.helper] for a type. In the template "$name" stands for the type and
// "$new" for its constructor, whose name is returned.
func (c *change) helperType(template string, names ...string) string {
	if constructor, ok := c.helpers[template]; ok {
		return constructor
	}
	code := func(name string) string {
		return strings.NewReplacer("$name", name, "$new", camel("new", name)).Replace(c.expand(template))
	}
	exists := func(name string) bool {
		constructor := camel("new", name)
		if _, ok := c.fn.Helper(constructor, Imports()); !ok {
			return false
		}
		file := c.fn.FileAt(c.fn.Types.Scope().Lookup(constructor).Pos())
		return strings.Contains(oneLine(string(file.Source)), oneLine(code(name)))
	}
	isFree := func(name string) bool { return c.fn.FreeInPackage(name) && c.fn.FreeInPackage(camel("new", name)) }
	name := c.choose(func(name string) bool { return exists(name) || isFree(name) }, names)
	if !exists(name) {
		c.insert(c.endWithComment(c.fn.Decl), "\n\n"+code(name))
	}
	c.helpers[template] = camel("new", name)
	return c.helpers[template]
}

func oneLine(code string) string { return strings.Join(strings.Fields(code), " ") }
