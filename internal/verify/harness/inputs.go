package harness

// This file finds a benchmark's input, or a test's, that the change edits in product code.
// Each side would run on its own version of such a value.

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
)

const moveTheInput = "Leave its value as it is, or give the benchmark an input of its own in a test file."

// movedInputs reports the changed values that benchmarks take as data, or that only tests use.
func (c *Change) movedInputs() (found []Finding) {
	for _, value := range c.values {
		readers := c.readersOf(value)
		benchmark := slices.IndexFunc(readers, (*decl).isBenchmark)
		isProducts := c.head.isUsedByProduct(value, func(d *decl) bool { return d.kind == token.FUNC && !d.runsAtStart() })
		said := fmt.Sprintf("%s: the change alters %s", value.place(), value.id)
		switch {
		case benchmark >= 0 && !isProducts:
			found = append(found, rejection(Workload, fmt.Sprintf("%s, which is the input of %s, so the two sides do not do the same work.", said, readers[benchmark].id)))
		case benchmark >= 0:
			found = append(found, doubt(Workload, fmt.Sprintf("%s, which %s reads, so the two sides may not do the same work.", said, readers[benchmark].id), moveTheInput))
		case len(readers) > 0 && !isProducts:
			found = append(found, doubt(Test, fmt.Sprintf("%s, which steers %s and no product code.", said, readers[0].id), "Leave its value as it is."))
		}
	}
	return found
}

// changedValues returns the head's variables and constants that the base has too, and that
// may start out otherwise.
func (c *Change) changedValues() []*decl {
	changed := subset.Where(c.headEdits, func(d *decl) bool {
		old := c.base.decls[d.name]
		return d.isValue() && (old == nil || !old.isValue() || old.initialValue() != d.initialValue())
	})
	for _, d := range c.headEdits {
		for _, written := range d.writes {
			if v := c.head.decls[written]; v != nil && c.writesOtherwise(d, written) {
				changed = append(changed, v)
			}
		}
	}
	changed = append(changed, c.embedders()...)
	isChanged := func(d *decl) bool { return slices.Contains(changed, d) }
	if len(changed) == 0 {
		return nil
	}
	return c.head.where(func(d *decl) bool {
		old := c.base.decls[d.name]
		isInBoth := !d.inTests && d.isValue() && old != nil && old.isValue() && d.id != "_"
		return isInBoth && slices.ContainsFunc(c.head.reach((*decl).isValue, d), isChanged)
	})
}

// writesOtherwise reports whether a changed declaration is a new writer of a variable, or
// gives it its first value.
func (c *Change) writesOtherwise(writer *decl, variable name) bool {
	wrote := func(d *decl) bool { return slices.Contains(d.writes, variable) }
	return writer.runsAtStart() || !slices.ContainsFunc(c.baseEdits, wrote)
}

// embedders returns the head's variables that embed a changed file, or other files than before.
func (c *Change) embedders() (found []*decl) {
	for _, path := range slices.Sorted(maps.Keys(c.head.packages)) {
		dir := c.head.packages[path].Dir + string(filepath.Separator)
		data := subset.Where(slices.Concat(c.codeFiles, c.testFiles), func(file string) bool { return strings.HasPrefix(file, dir) })
		if len(data) == 0 || !c.head.mentions(codeOf(c.head.packages[path]), "//go:embed") {
			continue
		}
		c.base.load(path)
		for _, d := range c.head.product(path) {
			patterns, old := d.embeds(), c.base.decls[d.name]
			isEmbedded := func(file string) bool { return matchesAny(patterns, strings.TrimPrefix(file, dir)) }
			if old != nil && (!slices.Equal(patterns, old.embeds()) || slices.ContainsFunc(data, isEmbedded)) {
				found = append(found, d)
			}
		}
	}
	return found
}

// embeds returns the patterns of a variable's go:embed lines.
func (d *decl) embeds() (patterns []string) {
	p := d.parts[0]
	spec, ok := p.node.(*ast.ValueSpec)
	if !ok {
		return nil
	}
	doc := spec.Doc
	for _, declared := range p.syntax.Decls {
		if group, ok := declared.(*ast.GenDecl); ok && doc == nil && slices.Contains(group.Specs, ast.Spec(spec)) {
			doc = group.Doc
		}
	}
	if doc == nil {
		return nil
	}
	for _, comment := range doc.List {
		if rest, ok := strings.CutPrefix(comment.Text, "//go:embed "); ok {
			patterns = append(patterns, strings.Fields(rest)...)
		}
	}
	return patterns
}

// matchesAny reports whether a pattern of go:embed matches a file, or a folder above it.
func matchesAny(patterns []string, file string) bool {
	for ; file != "."; file = filepath.Dir(file) {
		for _, pattern := range patterns {
			pattern = strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")
			if matched, _ := filepath.Match(filepath.FromSlash(pattern), file); matched { // the compiler reports a malformed one
				return true
			}
		}
	}
	return false
}

// mentions reports whether any of some files holds a word, which saves reading them closely.
func (v *version) mentions(files []string, word string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		text, _ := v.ReadFile(file) // the compiler reports what does not read
		return bytes.Contains(text, []byte(word))
	})
}

// readersOf returns the tests and benchmarks, of either version, that take a value as data.
func (c *Change) readersOf(value *decl) (readers []*decl) {
	reads := func(d *decl) bool { return d.takesAsData(value.name) }
	for _, v := range []*version{c.base, c.head} {
		for _, path := range slices.Sorted(maps.Keys(v.packages)) {
			isInSight := path == value.pkg || ast.IsExported(value.id)
			if !isInSight || !v.mentions(v.packages[path].TestFiles(), value.id) {
				continue
			}
			// What start-up reads, it may hand to any of them.
			startUp := slices.ContainsFunc(v.withHelpers(v.startUp(path)...), reads)
			readers = append(readers, subset.Where(v.tests(path), func(d *decl) bool {
				return (d.isTest() || d.isBenchmark()) && (startUp || slices.ContainsFunc(v.withHelpers(d), reads))
			})...)
		}
	}
	return readers
}

// takesAsData reports whether a declaration uses a value other than to call it or a method
// of it, which is to use it as code.
func (d *decl) takesAsData(value name) bool {
	isCode := map[*ast.Ident]bool{}
	for f, node := range d.nodes() {
		if call, ok := node.(*ast.CallExpr); ok {
			isCode[lastName(call.Fun)] = true
			if method, ok := call.Fun.(*ast.SelectorExpr); ok {
				isCode[lastName(method.X)] = true
			}
		}
		if n, ok := f.own(node); ok && n == value && !isCode[node.(*ast.Ident)] {
			_, isFunction := f.info.Uses[node.(*ast.Ident)].Type().Underlying().(*types.Signature)
			if !isFunction {
				return true
			}
		}
	}
	return false
}
