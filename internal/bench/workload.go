package bench

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/whet/whet/internal/lazy"
	"github.com/whet/whet/internal/workspace"
)

// A role is what a file is to a package's benchmarks.
type role int

const (
	noRole       role = iota
	codeRole          // it is under test, so each side has its own
	workloadRole      // it says what is measured, so both sides get one version
	unclearRole       // it is read, and may be either; it counts as code, which hides no regression
)

// fileRoles tells a package's workload from its code under test.
//
// The go command says which is which for source and embedded files. A data file
// belongs to the code that names it, since who opens it says little: a benchmark
// often hands its input's path to the code under test.
type fileRoles struct {
	dir             string
	code, tests     map[string]bool // of either version, by the head's paths
	headsCode       []string
	opened          map[string]bool // by the head's benchmarks: true, or false if only looked for
	librariesDiffer bool

	// The strings in each kind of source, read on first use.
	codeStrings, testStrings func() []string
}

// newFileRoles takes the test binary's arguments, and both versions' sources by the head's paths.
func newFileRoles(pkg *workspace.Package, args []string, opened map[string]bool, head, base workspace.Sources) *fileRoles {
	r := &fileRoles{
		dir: pkg.Dir, code: setOf(head.Code, base.Code), tests: setOf(head.Tests, base.Tests), headsCode: head.Code, opened: map[string]bool{},
		codeStrings: sync.OnceValue(func() []string { return stringsIn(head.Code) }),
		testStrings: sync.OnceValue(func() []string { return append(stringsIn(head.Tests), argumentValues(args)...) }),
	}
	for file, read := range opened {
		if resolved, err := filepath.EvalSymlinks(file); err == nil {
			file = resolved
		}
		r.opened[file] = r.opened[file] || read
	}
	for name, dir := range head.Libraries {
		old, had := base.Libraries[name]
		r.librariesDiffer = r.librariesDiffer || had && old != dir
	}
	return r
}

func setOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, item := range slices.Concat(lists...) {
		set[item] = true
	}
	return set
}

// underTest returns the head's files that the code under test is built from or reads.
func (r *fileRoles) underTest() []string {
	files := slices.Clone(r.headsCode)
	for _, file := range slices.Sorted(maps.Keys(r.opened)) {
		if r.opened[file] && !r.code[file] && !isFolder(file) && r.roleOf(file) == codeRole {
			files = append(files, file)
		}
	}
	return files
}

func isFolder(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

func (r *fileRoles) roleOf(file string) role {
	switch isTestFile := filepath.Dir(file) == r.dir && strings.HasSuffix(file, "_test.go"); {
	case r.code[file] && r.opened[file] && !r.tests[file]:
		return unclearRole // as when a parser's benchmark parses its own source
	case r.code[file]:
		return codeRole
	case r.tests[file] || isTestFile:
		return workloadRole
	case isFolder(file): // a link to one
		return noRole
	}
	return r.roleOfData(file)
}

func (r *fileRoles) roleOfData(file string) role {
	rel, _ := filepath.Rel(r.dir, file) // both are in one copy
	parts := slices.DeleteFunc(strings.Split(filepath.ToSlash(rel), "/"), func(part string) bool { return part == ".." })
	_, isSeen := r.opened[file]
	isSeen = isSeen || r.isListed(file)
	// The list of what is opened is from one iteration, and later ones may read more.
	isNear := filepath.IsLocal(rel)
	if !isSeen && (!isNear || filepath.Ext(file) == ".go" && parts[0] != "testdata") {
		return noRole
	}
	byCode, byTests := mention(r.codeStrings(), parts), mention(r.testStrings(), parts)
	isBuildInput := filepath.Ext(file) == ".go" || strings.HasPrefix(filepath.Base(file), "go.")
	switch inTestdata := slices.Contains(parts, "testdata"); {
	case inTestdata && (byCode <= byTests || mention(r.codeStrings(), []string{"testdata"}) == unmentioned):
		if isSeen || parts[0] == "testdata" {
			return workloadRole
		}
		return noRole
	case byCode > byTests:
		return codeRole
	case byTests > byCode && !isBuildInput && (isSeen || byTests == byName):
		return workloadRole
	case isSeen:
		return unclearRole
	}
	return noRole
}

// isListed reports whether the benchmarks read the folder that holds a file, or held it.
func (r *fileRoles) isListed(file string) bool {
	dir := filepath.Dir(file)
	for !isFolder(dir) {
		dir = filepath.Dir(dir)
	}
	return r.opened[dir]
}

// How closely some strings name a file.
const (
	unmentioned = iota
	byFolder
	byPattern
	byName
)

var (
	formatVerb = lazy.Regexp(`%[-+#0-9.]*[a-z]`)
	// A pattern with no word in it, such as "%s", says nothing of a file.
	patternWord = lazy.Regexp(`[[:alnum:]]{2}`)
)

// mention says how closely the strings name the file at a path, given in parts.
func mention(texts, parts []string) (best int) {
	folders, name := parts[:len(parts)-1], parts[len(parts)-1]
	for _, text := range texts {
		pieces := strings.Split(strings.TrimSuffix(filepath.ToSlash(text), "/"), "/")
		last := pieces[len(pieces)-1]
		pattern := formatVerb().ReplaceAllString(last, "*")
		matches, _ := path.Match(pattern, name) // what is no pattern matches nothing
		switch {
		case last == name:
			return byName
		case matches && patternWord().MatchString(pattern), last+filepath.Ext(name) == name:
			best = byPattern
		case slices.Contains(folders, last), matches && len(pieces) > 1 && slices.Contains(folders, pieces[len(pieces)-2]):
			best = max(best, byFolder)
		}
	}
	return best
}

// stringsIn returns the string literals of some files that could be paths. Import
// paths are not among them.
func stringsIn(files []string) (texts []string) {
	for _, file := range files {
		if filepath.Ext(file) != ".go" {
			continue
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		ast.Inspect(syntax, func(node ast.Node) bool {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				if text, _ := strconv.Unquote(literal.Value); text != "" && !strings.Contains(text, "\n") {
					texts = append(texts, text)
				}
			}
			_, isImport := node.(*ast.ImportSpec)
			return !isImport
		})
	}
	return texts
}

// argumentValues returns what follows the = of each flag, and other arguments whole.
func argumentValues(args []string) (values []string) {
	for _, arg := range args {
		values = append(values, arg[strings.IndexByte(arg, '=')+1:])
	}
	return values
}
