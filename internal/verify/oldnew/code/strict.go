package code

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/packages"
)

// readOnly lists what initialisers may use beyond what is harmless. None of it changes
// anything outside the process, or gives a value through which harmless code could.
const readOnly = `
flag
io/ioutil ReadFile ReadDir
mime
net/http Handle HandleFunc DefaultServeMux Method* Status*
os Open ReadFile ReadDir Readlink Stat Lstat Get* Hostname Executable Environ Setenv Unsetenv TempDir User*Dir Stdin DirFS File.Close File.Read* File.Stat File.Name File.Seek File.Fd
path/filepath
database/sql Register
runtime
runtime/debug ReadBuildInfo Set*Percent
syscall Get*
`

// InitReach returns all that loading a package can run, in every dependency. Unlike
// [Version.InitHazard] it takes nothing on trust, and so can stand in for a kernel's filter: a
// function that an initialiser mentions counts as called, and what is on no list is refused.
// A call's reach must be added to this one, as it may meet any value that was made by an initialiser.
func (v *Version) InitReach(path string) *Reach {
	r := v.Reach()
	r.tolerated = readOnly
	for _, pkg := range v.imports(path, func(pkg *packages.Package) bool { return !v.IsStandard(pkg.ID) }) {
		switch {
		case pkg.Err != nil:
			r.noteHazard("a dependency that could not be read")
		case pkg.Imports["runtime/cgo"] != nil:
			r.noteHazard("C code (in " + pkg.ID + ")") // which may have constructors
		default:
			r.addAll(slices.DeleteFunc(pkg.initialisers(), func(d *Decl) bool { return !d.IsInit() && !d.initialiserCalls() }))
		}
		if r.Hazard != "" {
			break
		}
	}
	return r
}

// initialiserCalls reports whether working out a variable's value calls anything. If it does
// not, the code in the value runs only through the variable, where a walk will meet it.
func (d *Decl) initialiserCalls() (calls bool) {
	ast.Inspect(d.Node, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			callee := d.Package.TypesInfo.Types[call.Fun]
			if !callee.IsType() && !callee.IsBuiltin() {
				calls = true
			}
		}
		_, isClosure := n.(*ast.FuncLit)
		return !isClosure
	})
	return calls
}
