package fresh

// This file chooses the functions whose calls are captured, and builds both versions with a tap in each.

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"go/ast"
	"go/printer"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/fresh/replay"
	"github.com/whet/whet/internal/verify/oldnew/code"
)

//go:embed replay/*.go
var replaySource embed.FS

// replayPath is the import path that package replay gets in the user's build.
const replayPath = "testing/whetreplay"

// A benchmark serves the replays. It is in the external test file that sorts last, and so
// runs after any workload, and within whatever TestMain has set up.
const (
	serveBenchmark = "BenchmarkWhetReplay"
	serveFile      = "zzzz_whet_replay_test.go"
)

const serveSource = `package %s_test

import (
	"testing"
	"` + replayPath + `"
)

func ` + serveBenchmark + `(*testing.B) { whetreplay.Serve() }
`

// maxArguments is what a [replay.Set] holds.
const maxArguments = 64

// A build is both versions' test binaries, with the same tests.
type build struct {
	taps     []*code.Decl // the new version's, by ID
	binaries [2]string
	donor    int
	dir      string // the donor's package, which has the tests' data
	err      error
}

// buildFor returns binaries that run a workload.
func (e *examination) buildFor(ctx context.Context, s *suite, workload string, level replay.Level) (*build, error) {
	err := errors.New("the base does not have its package")
	if s.tests[oldSide] == nil {
		return nil, err
	}
	for _, donor := range s.donors(workload) {
		key := buildKey{level, donor}
		if s.builds[key] == nil {
			b := &build{taps: e.chooseTaps(s, key), donor: donor, dir: s.tests[donor].pkg.Dir}
			b.err, s.builds[key] = e.link(ctx, s, b), b
		}
		if err = s.builds[key].err; err == nil {
			return s.builds[key], nil
		}
	}
	return nil, err
}

func (e *examination) chooseTaps(s *suite, key buildKey) []*code.Decl {
	var candidates []*code.Decl
	if key.level == replay.Entries {
		candidates = e.namedBy(s, key.donor)
	} else {
		candidates = e.editedOrCallers()
	}
	return subset.Where(candidates, func(d *code.Decl) bool { return e.canTap(d) && (e.confined || e.isHarmless(s, d)) })
}

// namedBy returns the functions that have a name which the workloads' test code uses.
func (e *examination) namedBy(s *suite, donor int) (functions []*code.Decl) {
	named, paths := s.tests[donor].named(s.workloads), s.imports()
	for _, d := range e.edited {
		paths = append(paths, d.Path)
	}
	slices.Sort(paths)
	for _, path := range subset.Where(slices.Compact(paths), e.pair.New.IsOwn) {
		functions = append(functions, subset.Where(e.pair.New.Package(path).Decls, func(d *code.Decl) bool { return named[d.Object.Name()] })...)
	}
	return functions
}

// editedOrCallers returns the edited functions that both versions have, and the nearest such callers of whatever else was edited.
func (e *examination) editedOrCallers() (functions []*code.Decl) {
	seen := map[*code.Decl]bool{}
	for queue := slices.Clone(e.edited); len(queue) > 0; queue = queue[1:] {
		switch d := queue[0]; {
		case seen[d]:
		case e.canTap(d):
			functions = append(functions, d)
		default:
			queue = append(queue, e.pair.Callers(d)...)
		}
		seen[queue[0]] = true
	}
	return functions
}

func (e *examination) canTap(d *code.Decl) bool {
	return isTappable(d) && e.pair.SameType(d.Key) && isTappable(e.pair.Old.Decl(d.Key))
}

func isTappable(d *code.Decl) bool {
	fn := d.Func()
	if fn == nil || fn.Body == nil || d.IsInit() || d.IsMain() || fn.Name.Name == "_" {
		return false
	}
	sig := d.Object.Type().(*types.Signature)
	for _, list := range []*types.TypeParamList{sig.TypeParams(), sig.RecvTypeParams()} {
		if slices.ContainsFunc(slices.Collect(list.TypeParams()), func(p *types.TypeParam) bool { return p.Obj().Name() == "_" }) {
			return false
		}
	}
	isTestHelper := strings.Contains(sig.Params().String(), "testing.")
	return !isTestHelper && sig.Params().Len() < maxArguments
}

// isHarmless stands in for the kernel's confinement: no call of the function can reach the system.
func (e *examination) isHarmless(s *suite, d *code.Decl) bool {
	for _, v := range e.pair.Versions() {
		reach := v.InitReach(d.Path)
		if v.Package(s.path).Err == nil {
			reach = v.InitReach(s.path)
		}
		if reach.With([]code.Key{d.Key}).Hazard != "" {
			return false
		}
	}
	return true
}

func (e *examination) link(ctx context.Context, s *suite, b *build) error {
	if len(b.taps) == 0 {
		return errors.New("it names no function that both versions have, and that is safe to call here with other arguments")
	}
	var group errgroup.Group
	for side, tree := range e.trees {
		pkg, files := s.tests[side].pkg, tapped(e.pair.Versions()[side], b.taps)
		for file, source := range s.tests[b.donor].files {
			files[filepath.Join(pkg.Dir, filepath.Base(file))] = source
		}
		files[filepath.Join(pkg.Dir, serveFile)] = fmt.Appendf(nil, serveSource, pkg.Name)
		maps.Copy(files, code.AsStandard(replaySource, "replay", tree.Workspace().GOROOT(), replayPath))
		group.Go(func() (err error) {
			b.binaries[side], err = tree.BuildInstead(ctx, pkg, files, false)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		lines := subset.Where(strings.Split(err.Error(), "\n"), func(line string) bool { return !strings.HasPrefix(line, "#") })
		return fmt.Errorf("its tests do not build with both versions (%s)", append(lines, "")[0])
	}
	return nil
}

// tapped returns one version's files with the taps. The work of each is in a helper at the end of
// its file, which leaves the function's own variables in their registers.
func tapped(v *code.Version, taps []*code.Decl) map[string][]byte {
	var own []*code.Decl
	for _, d := range taps {
		own = append(own, v.Decl(d.Key))
	}
	helpers := map[string]string{}
	files := v.Tap(own, replayPath, func(d *code.Decl, entry code.Entry) string {
		id := slices.Index(own, d)
		helpers[d.Package.Fset.File(d.Node.Pos()).Name()] += helperOf(d, id)
		helper := fmt.Sprint("whetTap", id, typeArguments(d))
		if entry.Receiver != "" {
			helper = entry.Receiver + "." + helper
		}
		return fmt.Sprintf("if whetreplay.On { if whetCall := whetreplay.Ticket(%d); whetCall >= 0 { %s(whetCall, %s) } }",
			id, helper, strings.Join(entry.Params, ", "))
	})
	for file, text := range helpers {
		files[file] = append(files[file], text...)
	}
	return files
}

// helperTemplate compiles at any version of the language. A method's helper is a method too,
// which gives it the receiver's type parameters.
const helperTemplate = `
//go:noinline
func %s whetTap%d%s(whetCall int, %s) {
	whetreplay.Record(%[2]d, whetCall, []interface{}{%[5]s}, func(whetIn []interface{}) (func(), []interface{}) {
		%s
		return func() { %s }, []interface{}{%s}
	})
}
`

func helperOf(d *code.Decl, id int) string {
	fn := d.Func()
	var params, pointers, locals, args, results, resultPointers []string
	for i, typ := range slices.Concat(typesOf(d, fn.Recv), typesOf(d, fn.Type.Params)) {
		name := fmt.Sprint("whetArg", i)
		params, pointers, args = append(params, name+" "+typ), append(pointers, "&"+name), append(args, "*"+name)
		locals = append(locals, fmt.Sprintf("%s := whetIn[%d].(*%s)", name, i, typ))
	}
	for i, typ := range typesOf(d, fn.Type.Results) {
		name := fmt.Sprint("whetOut", i)
		results, resultPointers, locals = append(results, name), append(resultPointers, "&"+name), append(locals, "var "+name+" "+typ)
	}
	receiver, callee := "", fn.Name.Name+typeArguments(d)
	if fn.Recv != nil {
		receiver, callee = "("+params[0]+")", "("+args[0]+")."+callee
		params, args = params[1:], args[1:]
	}
	if d.Object.Type().(*types.Signature).Variadic() {
		args[len(args)-1] += "..."
	}
	call := callee + "(" + strings.Join(args, ", ") + ")"
	if len(results) > 0 {
		call = strings.Join(results, ", ") + " = " + call
	}
	typeParams := ""
	if fn.Type.TypeParams != nil {
		names := namesOf(fn.Type.TypeParams)
		for i, constraint := range typesOf(d, fn.Type.TypeParams) {
			typeParams += names[i] + " " + constraint + ","
		}
		typeParams = "[" + typeParams + "]"
	}
	return fmt.Sprintf(helperTemplate, receiver, id, typeParams, strings.Join(params, ", "),
		strings.Join(pointers, ", "), strings.Join(locals, "; "), call, strings.Join(resultPointers, ", "))
}

// typeArguments instantiates a generic function with its own type parameters.
func typeArguments(d *code.Decl) string {
	if params := d.Func().Type.TypeParams; params != nil {
		return "[" + strings.Join(namesOf(params), ", ") + "]"
	}
	return ""
}

// namesOf returns a name for each variable of a list, which is "_" for one that has none.
func namesOf(list *ast.FieldList) (names []string) {
	for _, field := range fieldsOf(list) {
		if len(field.Names) == 0 {
			names = append(names, "_")
		}
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

// typesOf spells the type of each variable of a list as its file does.
func typesOf(d *code.Decl, list *ast.FieldList) (spelled []string) {
	for _, field := range fieldsOf(list) {
		typ := field.Type
		if variadic, ok := typ.(*ast.Ellipsis); ok {
			typ = &ast.ArrayType{Elt: variadic.Elt}
		}
		var text strings.Builder
		_ = printer.Fprint(&text, d.Package.Fset, typ) // a builder takes all
		spelled = append(spelled, slices.Repeat([]string{text.String()}, max(len(field.Names), 1))...)
	}
	return spelled
}

func fieldsOf(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}
