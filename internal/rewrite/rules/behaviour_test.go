package rules_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// checkBehaviour builds one program of every fixture, as it is and rewritten in two
// ways, in which testdata/driver compares them on seeded inputs. It also bounds
// their memory on inputs that are large, sparse, repetitive and cut short.
func checkBehaviour(t *testing.T, fixtures []*fixture) {
	if testing.Short() {
		t.Skip("compiles and runs every fixture")
	}
	p := program{dir: t.TempDir()}
	for _, f := range fixtures {
		p.addFixture(t, f)
	}
	p.addMain(t)
	// With -trimpath the build cache serves any temporary folder.
	run := exec.CommandContext(t.Context(), "go", "run", "-trimpath", ".")
	run.Dir, run.Env = p.dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=")
	if out, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// A program is the module that checkBehaviour writes.
type program struct {
	dir      string
	imports  []string
	subjects []string // each an element of a []subject, in package main
}

// A version is a rewritten fixture in the program.
type version struct {
	strategy strategy
	pkg      string
	files    map[string]string
}

var exportedFunction = regexp.MustCompile(`(?m)^func ([A-Z]\w*)\(`)

// addFixture leaves out a version that is the same as the one before it.
func (p *program) addFixture(t *testing.T, f *fixture) {
	t.Helper()
	// Named for the fixture, so that adding one leaves the others in the build cache.
	name := strings.NewReplacer("-", "", ".", "", "/", "_").Replace(f.name)
	var versions []version
	for i, s := range []strategy{f.own(), {backwards: true}} {
		v := version{s, fmt.Sprintf("%s_new%d", name, i), f.rewritten(t, s).files}
		if i == 0 || !maps.Equal(v.files, versions[0].files) {
			versions = append(versions, v)
			p.addPackage(t, v.pkg, v.files)
		}
	}
	old := name + "_old"
	p.addPackage(t, old, f.files)
	for _, file := range slices.Sorted(maps.Keys(f.files)) {
		for _, match := range exportedFunction.FindAllStringSubmatch(f.files[file], -1) {
			function := match[1]
			code := fmt.Sprintf("{%q, %s.%s, []rewrite{", f.name+"."+function, old, function)
			for _, v := range versions {
				weighed := f.allocates() && isRewritten(function, f.files[file], v.files[file])
				code += fmt.Sprintf("{%q, %t, %s.%s},", fmt.Sprintf("%+v", v.strategy), weighed, v.pkg, function)
			}
			p.subjects = append(p.subjects, code+"}},\n")
		}
	}
}

func (p *program) addPackage(t *testing.T, name string, files map[string]string) {
	t.Helper()
	for file, text := range files {
		writeFile(t, filepath.Join(p.dir, name, file), text)
	}
	p.imports = append(p.imports, fmt.Sprintf("import %s \"fixtures/%[1]s\"\n", name))
}

func (p *program) addMain(t *testing.T) {
	t.Helper()
	if err := os.CopyFS(p.dir, os.DirFS("testdata/driver")); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(p.dir, "go.mod"), "module fixtures\n\ngo "+fixtureGoLine+"\n")
	list := "var subjects = []subject{\n" + strings.Join(p.subjects, "") + "}\n"
	writeFile(t, filepath.Join(p.dir, "subjects.go"), "package main\n"+strings.Join(p.imports, "")+list)
}

var functionText = regexp.MustCompile(`(?ms)^func (?:\([^)]*\) )?(\w+)(?:[^\n]*\}$|.*?^\}$)`)

// isRewritten reports whether a function differs in the later text of its file, or
// mentions one that does.
func isRewritten(function, before, after string) bool {
	var own string
	var changed []string
	for _, match := range functionText.FindAllStringSubmatch(before, -1) {
		if match[1] == function {
			own = match[0]
		}
		if !strings.Contains(after, match[0]) {
			changed = append(changed, match[1])
		}
	}
	return slices.ContainsFunc(changed, func(name string) bool { return strings.Contains(own, name+"(") })
}
