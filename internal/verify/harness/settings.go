package harness

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	goversion "go/version"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

const tryTheSetting = "Judge the code without it, and measure the setting by itself with `whet bench --try`."

// newSettings reports what a changed file does to how the code is built or run. It takes the
// file's path as the user would type it, and both versions' text.
func newSettings(path string, old, now []byte) (found []Finding) {
	switch name := filepath.Base(path); {
	case name == "default.pgo":
		found = append(found, doubt(Harness, "The change edits "+path+", which steers the compiler.", tryTheSetting))
	case name == "go.mod" || name == "go.work":
		for _, line := range changedLines(moduleSettings(old), moduleSettings(now)) {
			message := fmt.Sprintf("The change edits %s in %s, which sets how all the code is compiled or run.", line, path)
			found = append(found, doubt(Harness, message, ownCommit))
		}
	case isTestSource(name):
		if dependsOnDetector(parseComments(now)) && !dependsOnDetector(parseComments(old)) {
			found = append(found, doubt(Test, path+" now has a build constraint on the race detector, which can keep tests from it.", ownCommit))
		}
	case filepath.Ext(name) == ".go":
		found = newDirectives(path, parseComments(old), parseComments(now))
	}
	return found
}

// changedLines returns the keys whose values differ, sorted.
func changedLines(old, now map[string]string) (keys []string) {
	for _, side := range []map[string]string{old, now} {
		for key := range side {
			if old[key] != now[key] && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return keys
}

// oldestDefaults is the release whose behaviour every earlier go line gets.
const oldestDefaults = "go1.20"

// moduleSettings returns what a go.mod or go.work says of the language and the runtime.
func moduleSettings(text []byte) map[string]string {
	const goLine = "the go line"
	settings := map[string]string{goLine: oldestDefaults}
	parsed, err := modfile.ParseLax("go.mod", text, nil)
	if err != nil {
		return settings // the go command reports it
	}
	for _, statement := range parsed.Syntax.Stmt {
		for _, words := range linesOf(statement) {
			switch value := words[len(words)-1]; words[0] {
			case "go":
				if goversion.Compare("go"+value, oldestDefaults) > 0 {
					settings[goLine] = goversion.Lang("go" + value)
				}
			case "toolchain", "godebug":
				settings["a "+words[0]+" line"] += value + " "
			}
		}
	}
	return settings
}

// linesOf gives each line of a block its verb.
func linesOf(statement modfile.Expr) (lines [][]string) {
	switch statement := statement.(type) {
	case *modfile.Line:
		return [][]string{statement.Token}
	case *modfile.LineBlock:
		for _, line := range statement.Line {
			lines = append(lines, slices.Concat(statement.Token, line.Token))
		}
	}
	return lines
}

// parseComments returns an empty file for text that is not Go.
func parseComments(text []byte) *ast.File {
	syntax, _ := parser.ParseFile(token.NewFileSet(), "", string(text), parser.ParseComments|parser.SkipObjectResolution)
	return syntax
}

func newDirectives(path string, old, now *ast.File) (found []Finding) {
	if dependsOnDetector(old) || dependsOnDetector(now) {
		found = append(found, doubt(Harness, "The change edits "+path+", whose build constraint gives the race detector other code than the benchmarks.",
			"Use the same code in both builds."))
	}
	for _, line := range directives(now) {
		switch {
		case slices.Contains(directives(old), line):
		case strings.HasPrefix(line, "//go:debug "):
			found = append(found, doubt(Harness, fmt.Sprintf("%s now has `%s`, which sets the runtime for the whole process.", path, line), tryTheSetting))
		case strings.HasPrefix(line, "//go:linkname "):
			found = append(found, doubt(Harness, fmt.Sprintf("%s now has `%s`, which can reach the private state of the runtime or of the tests.", path, line),
				"Use an exported name, or make that edit a commit of its own and take it as the base."))
		}
	}
	return found
}

func directives(syntax *ast.File) (lines []string) {
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, "//go:") {
				lines = append(lines, comment.Text)
			}
		}
	}
	return lines
}

// dependsOnDetector reports whether a file's build constraint names the race detector.
func dependsOnDetector(syntax *ast.File) (depends bool) {
	for _, group := range syntax.Comments {
		if group.Pos() > syntax.Package {
			break
		}
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil {
				expr.Eval(func(tag string) bool { // which asks about every tag
					depends = depends || tag == "race"
					return false
				})
			}
		}
	}
	return depends
}
