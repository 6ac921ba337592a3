package rules_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The rules that repair escapes rest on a model of the compiler. This holds the model to the compiler itself.
func TestRepairsOfEscapesSaveAllocations(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles and runs fixtures")
	}
	calls := map[string][]string{
		"late-escape": {
			`Branch(words[0], 1)`, `Parameter(1, words[1])`, `AfterFastPath(1, "")`, `EachTurn(words[:1])`, `Array('o', 'k')`,
			`Closure(1)`, `Declared("word")`, `Target("long", 1)`, `SecondCondition("")`,
		},
		"direct-case":      {`Number(large)`, `Text(words[1])`},
		"reuse-interface":  {`Hidden(large, "")`, `AfterTheCheck(large, words[0])`},
		"caller-allocates": {`Major("1 2")`, `Stripped("abc", "b")`, `Depth(9)`},
		"stack-slice":      {`Joined(words)`, `Sized(20)`, `Roomy(1, 20)`, `Failing(words, "z")`, `ConstantSize("abcd")`},
		"cold-clone":       {`Keyword(text[:4])`, `Number(text[:0], words[0])`},
		"return-bytes":     {`HasWord(text, words[1:])`},
		"share-literal":    {`Steps(2)`},
	}
	p, checks := program{dir: t.TempDir()}, ""
	for rule, list := range calls {
		dir, name := filepath.Join("testdata", rule), strings.ReplaceAll(rule, "-", "")
		paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		f := loadFixture(t, dir, paths)
		p.addPackage(t, name+"_old", f.files)
		p.addPackage(t, name+"_new", f.rewritten(t, f.own()).files)
		for _, call := range list {
			checks += fmt.Sprintf("check(%q, func() { keep(%s_old.%s) }, func() { keep(%[2]s_new.%[3]s) })\n", rule+": "+call, name, call)
		}
	}
	writeFile(t, filepath.Join(p.dir, "go.mod"), "module fixtures\n\ngo "+fixtureGoLine+"\n")
	writeFile(t, filepath.Join(p.dir, "main.go"), fmt.Sprintf(allocationCounter, strings.Join(p.imports, ""), checks))
	run := exec.CommandContext(t.Context(), "go", "run", "-trimpath", ".")
	run.Dir, run.Env = p.dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=")
	if out, err := run.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("%v\n%s", err, out)
	}
}

const allocationCounter = `package main

import "testing"
%s
var (
	large = 1 << 20
	words = []string{"a", "bb", "cc", "dd", "ee"}
	text  = []byte("some words to look at")
)

var kept any

func keep(results ...any) { kept = results[0] }

func check(name string, before, after func()) {
	if old, now := testing.AllocsPerRun(10, before), testing.AllocsPerRun(10, after); now >= old {
		println(name, "went from", int(old), "allocations to", int(now))
	}
}

func main() {
%s}
`
