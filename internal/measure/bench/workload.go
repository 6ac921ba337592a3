package bench

import (
	"debug/buildinfo"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/whet/whet/internal/gocode/workspace"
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
	module          *workspace.Module
	code, tests     map[string]bool // of either version, by the head's paths
	unclear         map[string]bool // of the code, what may be a helper of the tests
	headsCode       []string
	opened          map[string]bool // by the head's benchmarks: true, or false if only looked for
	librariesDiffer bool

	// The strings in each kind of source, read on first use.
	codeStrings, testStrings func() mentions
	productStrings           func() mentions // of the whole project
}

// newFileRoles takes the test binary's arguments, and both versions' sources by the head's paths.
func newFileRoles(pkg *workspace.Package, args []string, opened map[string]bool, head, base workspace.Sources, productStrings func() mentions) *fileRoles {
	ownCode := slices.DeleteFunc(slices.Clone(head.Code), func(file string) bool { return strings.Contains(filepath.ToSlash(file), "/vendor/") })
	r := &fileRoles{
		dir: pkg.Dir, code: setOf(head.Code, base.Code), tests: setOf(head.Tests, base.Tests), headsCode: head.Code, opened: map[string]bool{},
		module: pkg.Module, unclear: setOf(head.Unclear), productStrings: productStrings,
		codeStrings: sync.OnceValue(func() mentions { return newMentions(stringsIn(ownCode)) }),
		testStrings: sync.OnceValue(func() mentions { return newMentions(append(stringsIn(head.Tests), argumentValues(args)...)) }),
	}
	for file, read := range opened {
		if resolved, err := filepath.EvalSymlinks(file); err == nil {
			file = resolved
		}
		r.opened[file] = r.opened[file] || read
	}
	for name, dir := range head.Libraries {
		old, had := base.Libraries[name]
		if had && old != dir {
			r.librariesDiffer = true
		}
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
	isTestFile := filepath.Dir(file) == r.dir && strings.HasSuffix(file, "_test.go")
	switch {
	case r.code[file] && r.opened[file] && !r.tests[file]:
		return unclearRole // as when a parser's benchmark parses its own source
	case r.unclear[file]:
		return unclearRole
	case r.code[file], r.opened[file] && r.isOwnProgram(file):
		return codeRole
	case r.tests[file] || isTestFile:
		return workloadRole
	case isFolder(file): // a link to one
		return noRole
	}
	return r.roleOfData(file)
}

// mayBeRead reports whether the sources name a data file. The one iteration whose reads
// were seen may not have come to it.
func (r *fileRoles) mayBeRead(file string) bool {
	if isBuildInput(file) || filepath.Ext(file) == ".md" {
		return false
	}
	parts := r.pathTo(file)
	return slices.ContainsFunc([]mentions{r.codeStrings(), r.testStrings()}, func(m mentions) bool {
		closeness := m.name(parts)
		isInNamedFolder := closeness > unmentioned && len(m.folders(parts)) > 0 && parts[0] != ".."
		return closeness == byName || isInNamedFolder
	})
}

// isBuildInput reports whether a file is Go source, or one such as go.mod or go.sum.
func isBuildInput(file string) bool {
	return filepath.Ext(file) == ".go" || strings.HasPrefix(filepath.Base(file), "go.")
}

// pathTo returns the elements of a file's path from the package's folder.
func (r *fileRoles) pathTo(file string) []string {
	rel, _ := filepath.Rel(r.dir, file) // both are in one copy, or the file is of no concern
	return strings.Split(filepath.ToSlash(rel), "/")
}

// roleOfData takes a file that neither version builds.
func (r *fileRoles) roleOfData(file string) role {
	parts := r.pathTo(file)
	_, wasLookedAt := r.opened[file]
	isSeen := wasLookedAt || r.isListed(file)
	inOwnTestdata := parts[0] == "testdata"
	inOtherTestdata := isSeen && slices.Contains(parts, "testdata")
	inTestdata := inOwnTestdata || inOtherTestdata
	// What was seen is from one iteration. Later ones may read more, close by.
	if !isSeen && !inTestdata {
		isFarAndUnnamed := parts[0] == ".." && !r.mayBeRead(file)
		if isBuildInput(file) || isFarAndUnnamed {
			return noRole
		}
	}

	byCode, byTests := r.codeStrings().name(parts), r.testStrings().name(parts)
	// The code may say which files it takes from a folder, and the tests which folder.
	isUnknownToCode := func(folder string) bool { return !r.codeStrings().elements[folder] }
	isHandedOver := byCode == byPattern && slices.ContainsFunc(r.testStrings().folders(parts), isUnknownToCode)
	testsChooseIt := byTests > byCode || isHandedOver
	// A Go file is input to a benchmark that opens it by name.
	isGoAsInput := filepath.Ext(file) == ".go" && r.opened[file] && byTests == byName
	isData := !isBuildInput(file) || isGoAsInput
	isUsed := isSeen || byTests == byName
	isTestsInput := testsChooseIt && isData && isUsed
	testdataIsForTests := isHandedOver || isUnknownToCode("testdata")
	switch {
	case inTestdata && testdataIsForTests:
		return workloadRole
	case byCode > byTests && !isTestsInput:
		return codeRole
	case inTestdata, isTestsInput && !r.isShipped(parts, byTests):
		return workloadRole
	case isSeen:
		return unclearRole
	}
	return noRole
}

// isShipped reports whether the project's programs use a file that the tests name, as
// when a command and a benchmark load the same templates.
func (r *fileRoles) isShipped(parts []string, byTests closeness) bool {
	product, name := r.productStrings(), parts[len(parts)-1]
	if product.ends[name] {
		return true
	}
	// To name its folder is enough, unless the tests name the very file.
	isCloseEnough := byTests != byName || product.matches(name)
	return len(product.folders(parts)) > 0 && isCloseEnough
}

// isOwnProgram reports whether a file is an executable that was built from the module.
func (r *fileRoles) isOwnProgram(file string) bool {
	if r.module == nil || strings.Contains(filepath.ToSlash(file), "/testdata/") {
		return false
	}
	info, err := buildinfo.ReadFile(file)
	if err != nil {
		return false
	}
	return info.Main.Path == r.module.Path || info.Path == "command-line-arguments"
}

// isListed reports whether the benchmarks read the folder that holds a file, or held it.
func (r *fileRoles) isListed(file string) bool {
	dir := filepath.Dir(file)
	for !isFolder(dir) {
		dir = filepath.Dir(dir)
	}
	return r.opened[dir]
}
