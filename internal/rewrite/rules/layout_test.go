package rules_test

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/rewrite/rules"
)

// mainFile returns the name of the file that declares a rule.
func mainFile(rule string) string { return "rule_" + strings.ReplaceAll(rule, "-", "") + ".go" }

// ownerOf returns the main file of the rule that a file belongs to, or "" for shared code.
func ownerOf(file string) string {
	rest, ok := strings.CutPrefix(strings.TrimSuffix(file, ".go"), "rule_")
	if !ok {
		return ""
	}
	rule, _, _ := strings.Cut(rest, "_")
	return mainFile(rule)
}

func TestEveryRuleHasAFileThatOpensWithItsName(t *testing.T) {
	for _, rule := range rules.All() {
		file := mainFile(rule.Name)
		source := readFile(t, file)
		if !strings.Contains(source, `newRule("`+rule.Name+`"`) {
			t.Errorf("%s does not declare %s", file, rule.Name)
		}
		if !strings.HasPrefix(strings.Join(strings.Fields(source), " "), "package rules // "+rule.Name+" ") {
			t.Errorf("%s needs a comment below its package clause that starts with %q", file, rule.Name)
		}
	}
}

// ruleDeclaration does not match in a comment.
var ruleDeclaration = regexp.MustCompile(`(?m)^[^/\n]*= newRule\(`)

func TestEveryRuleIsListedOnceAndHasItsFilesToItself(t *testing.T) {
	var listed []string
	for _, rule := range rules.All() {
		if slices.Contains(listed, mainFile(rule.Name)) {
			t.Errorf("All lists %s twice", rule.Name)
		}
		listed = append(listed, mainFile(rule.Name))
	}
	files, _ := filepath.Glob("*.go")
	for _, file := range files {
		owner := ownerOf(file)
		if owner != "" && !slices.Contains(listed, owner) {
			t.Errorf("%s belongs to no rule in All: list the rule in rules.go, or rename the file", file)
		}
		allowed := 0
		if owner == file {
			allowed = 1
		}
		if len(ruleDeclaration.FindAllString(readFile(t, file), -1)) > allowed {
			t.Errorf("%s declares a rule that needs a rule_NAME.go of its own", file)
		}
	}
}

func TestOnlyARuleUsesWhatItsFilesDeclare(t *testing.T) {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Context: t.Context()}, ".")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatalf("load the package: %v", err)
	}
	pkg := pkgs[0]
	fileOf := func(pos token.Pos) string { return filepath.Base(pkg.Fset.Position(pos).Filename) }
	isListing := func(use *ast.Ident) bool {
		return fileOf(use.Pos()) == "rules.go" && strings.HasSuffix(pkg.TypesInfo.TypeOf(use).String(), ".Rule")
	}
	for use, obj := range pkg.TypesInfo.Uses {
		if obj.Pkg() != pkg.Types {
			continue
		}
		owner := ownerOf(fileOf(obj.Pos()))
		if owner != "" && owner != ownerOf(fileOf(use.Pos())) && !isListing(use) {
			t.Errorf("%s: %s is declared in %s; move it to a file whose name does not start with rule_",
				pkg.Fset.Position(use.Pos()), use.Name, fileOf(obj.Pos()))
		}
	}
}
