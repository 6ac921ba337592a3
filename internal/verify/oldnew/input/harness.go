package input

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// The patterns are compiled where they are used, so that other commands start fast.
const holePattern, packagePattern = `\$\d+`, `‹[^‹›\s]+›`

// fill puts arguments into the holes of a template.
func fill(template string, args []string) string {
	return regexp.MustCompile(holePattern).ReplaceAllStringFunc(template, func(hole string) string {
		n, _ := strconv.Atoi(hole[1:])
		return args[n]
	})
}

// resolve replaces the package marks in code by names, and returns the imports that it needs.
func (c *Catalog) resolve(text string) (resolved string, imports []string) {
	names := map[string]string{}
	resolved = regexp.MustCompile(packagePattern).ReplaceAllStringFunc(text, func(mark string) string {
		importPath := strings.Trim(mark, "‹›")
		if names[importPath] == "" {
			name := cmp.Or(c.imports[importPath], path.Base(importPath))
			for c.isDeclared(name) || slices.Contains(slices.Collect(maps.Values(names)), name) {
				name += "pkg"
			}
			names[importPath] = name
		}
		return names[importPath]
	})
	for _, importPath := range slices.Sorted(maps.Keys(names)) {
		spec := strconv.Quote(importPath)
		if names[importPath] != path.Base(importPath) {
			spec = names[importPath] + " " + spec
		}
		imports = append(imports, spec)
	}
	return resolved, imports
}

func (c *Catalog) isDeclared(name string) bool {
	key := code.Key{Path: c.pkg.ID, Name: name}
	return c.pair.Old.Decl(key) != nil || c.pair.New.Decl(key) != nil
}

// file makes a test file of the package from declarations.
func (c *Catalog) file(header, body string) string {
	body, imports := c.resolve(body)
	return fmt.Sprintf("%spackage %s\n\nimport (\n%s\n)\n\n%s", header, c.pkg.Name, strings.Join(imports, "\n"), body)
}

// Harness returns the test file that serves programs with some ops. The variables in vars are
// watched, and results are checked for memory that those in state hold.
func (c *Catalog) Harness(ops map[*Op]bool, vars, state []string, sites int) []byte {
	var b strings.Builder
	mark := "‹" + code.ProbePath + "›"
	fmt.Fprintf(&b, "func TestMain(*‹testing›.M) {\n%[1]s.Serve(&%[1]s.Table{Path: %q, Name: %q, Sites: %d,\nOps: []%[1]s.Op{\n", mark, c.pkg.ID, c.pkg.Name, sites)
	var support []string
	for _, op := range c.ops {
		if ops[op] {
			fmt.Fprintf(&b, "%d: {Watched: %t, Call: %s", op.ID-1, op.watched, op.closure())
			if op.sets != "" {
				b.WriteString(", Sets: &" + op.sets)
			}
			b.WriteString("},\n")
			support = append(support, op.support)
		}
	}
	b.WriteString("},\nVars: map[string]interface{}{\n")
	for _, name := range vars {
		fmt.Fprintf(&b, "%q: &%[1]s,\n", name)
	}
	b.WriteString("},\nState: map[string]interface{}{\n")
	for _, name := range state {
		fmt.Fprintf(&b, "%q: &%[1]s,\n", name)
	}
	b.WriteString("},\nErrors: map[string]*error{\n\"io.EOF\": &‹io›.EOF,\n\"io.ErrUnexpectedEOF\": &‹io›.ErrUnexpectedEOF,\n")
	for _, d := range c.pkg.Decls {
		_, isVar := d.Object.(*types.Var)
		isSentinel := isVar && d.Object.Exported() && d.Object.Type() == errorType
		if isSentinel && c.canName(d.Object) {
			fmt.Fprintf(&b, "%q: &%[1]s,\n", d.Name)
		}
	}
	b.WriteString("},\nHidden: map[string]bool{\n")
	for _, name := range c.pair.Hidden(c.pkg.ID) {
		fmt.Fprintf(&b, "%q: true,\n", name)
	}
	b.WriteString("}})\n}\n\n")
	slices.Sort(support)
	// The build line lifts the language version above an old go line.
	return []byte(c.file("//go:build go1.21\n\n", b.String()+strings.Join(slices.Compact(support), "\n")))
}

// closure spells the op as a function for [probe.Op.Call].
func (op *Op) closure() string {
	var params, args, results, pointers []string
	add := func(typeName string) {
		args = append(args, fmt.Sprint("whetA", len(args)))
		params = append(params, args[len(args)-1]+" "+typeName)
	}
	if op.IsMethod() {
		add(op.receiverType)
	}
	for _, p := range op.params {
		add(p.shape.name)
	}
	body := fill(op.template, args)
	for i := range op.results {
		results, pointers = append(results, fmt.Sprint("whetR", i)), append(pointers, fmt.Sprint("&whetR", i))
	}
	if len(results) > 0 {
		body = strings.Join(results, ", ") + " := " + body
	}
	return fmt.Sprintf("func(%s) []interface{} { %s; return []interface{}{%s} }", strings.Join(params, ", "), body, strings.Join(pointers, ", "))
}
