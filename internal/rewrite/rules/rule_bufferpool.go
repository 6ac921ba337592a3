package rules

// buffer-pool takes a buffer from a sync.Pool, where a function makes one on each call and
// is done with it on return:
//
//	var buf bytes.Buffer          or new, &bytes.Buffer{} or bytes.NewBuffer(nil)
//	buf := make([]byte, n)        or with a capacity
//	r := bufio.NewReader(src)     or a bufio.Writer, or the one inside a csv.Reader or csv.Writer
//	w := gzip.NewWriter(dst)      or zlib's
//
// A bytes.Buffer in a loop moves ahead of it, and is reset on each turn.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var bufferPool = newRule("buffer-pool", "reuse the buffer through a sync.Pool", findShortLivedBuffers,
	mayLose("on buffers that are tiny, or too large to keep").except("for a reader or a writer, and for a buffer that leaves its loop"))

const (
	// leastPooled is the size in bytes below which a pool costs what it saves.
	leastPooled = 256
	// mostPooled bounds the bytes of a buffer that goes back. It is what io.Copy uses.
	mostPooled = 32 << 10
)

// A shortLived is a local variable that holds a new buffer.
type shortLived struct {
	facts.Definition
	v      *types.Var
	made   *ast.CallExpr // a make, or a call that wraps a stream; nil for a bytes.Buffer
	stream string        // the function that makes the reader or writer to pool, or ""
}

func findShortLivedBuffers(fn *facts.Func) (found []finding) {
	if fn.Name == "init" || fn.Name == "main" || isHelper(fn, getBytesTemplate) {
		return nil
	}
	for id := range facts.All[*ast.Ident](fn.Body) {
		b, ok := asShortLived(fn, id)
		if !ok {
			continue
		}
		loan := fn.Loan(b.v)
		switch {
		case loan.Kept || b.staysOnStack(fn, loan): // not the shape
		case fn.HasGoto():
			found = append(found, refuse(id.Name, b.Stmt, becauseGoto))
		case fn.Loop(b.Stmt) == nil:
			if why := b.whyNoPool(fn); why != "" {
				found = append(found, refuse(id.Name, b.Stmt, why))
			} else {
				found = append(found, offer(id.Name, b.costly(fn), b.trusting(b.pool(fn), loan)))
			}
		case fn.OnWayOut(b.Stmt, fn.Loop(b.Stmt)): // it is made at most once
		case !fn.Mentioned(id.Name, b.v) && fn.Visible(b.Stmt, fn.Loop(b.Stmt).Pos()):
			found = append(found, offer(id.Name, b.costly(fn), b.trusting(b.hoist(fn), loan)))
		}
	}
	return found
}

// asShortLived matches only a bytes.Buffer in a loop, which needs no pool to be reused.
func asShortLived(fn *facts.Func, id *ast.Ident) (shortLived, bool) {
	v, _ := fn.Info.Defs[id].(*types.Var)
	if v == nil {
		return shortLived{}, false
	}
	def, ok := fn.Definition(v)
	if !ok || !def.Alone {
		return shortLived{}, false
	}
	b := shortLived{Definition: def, v: v}
	if def.Type != nil && def.Value != nil {
		return b, false
	}
	if isEmptyBytesBuffer(fn, def) {
		return b, !slices.ContainsFunc(fn.Uses(v), func(use *ast.Ident) bool { return isAssigned(fn, use) })
	}
	if fn.Loop(def.Stmt) != nil {
		return b, false
	}
	if b.made = fn.Call(def.Value, "make"); b.made != nil {
		return b, isScratch(fn, b.made)
	}
	b.made, b.stream = streamOf(fn, def.Value)
	return b, b.made != nil && (!b.mayBeBuffered(fn) || fn.Local(b.made.Args[0]) != nil)
}

func isAssigned(fn *facts.Func, use *ast.Ident) bool {
	_, isOperand := fn.Parent(use).(ast.Expr)
	return !isOperand && fn.Access(use) == facts.Write
}

func isEmptyBytesBuffer(fn *facts.Func, def facts.Definition) bool {
	if def.Value == nil {
		return def.Type != nil && fn.Info.TypeOf(def.Type).String() == "bytes.Buffer"
	}
	value := ast.Unparen(def.Value)
	if address, ok := value.(*ast.UnaryExpr); ok && address.Op == token.AND {
		value = address.X
	}
	if literal, ok := value.(*ast.CompositeLit); ok {
		return fn.Info.TypeOf(literal).String() == "bytes.Buffer"
	}
	if made := fn.Call(value, "bytes.NewBuffer"); made != nil {
		return fn.IsNil(made.Args[0])
	}
	made := fn.Call(value, "new")
	return made != nil && fn.Info.Types[made.Args[0]].IsType() && pointee(fn, made) == "bytes.Buffer"
}

// isScratch matches "make([]byte, n)" and "make([]byte, 0, n)", where n can be evaluated twice.
func isScratch(fn *facts.Func, made *ast.CallExpr) bool {
	room := made.Args[len(made.Args)-1]
	n, isConstant := fn.Int(room)
	cannotFail := isConstant || fn.Call(room, "len") != nil // a bad capacity panics in other words than a bad length
	if !isPlainBytes(fn, made) || len(made.Args) == 3 && (!fn.IsInt(made.Args[1], 0) || !cannotFail) {
		return false
	}
	isWorthIt := !isConstant || leastPooled <= n && n <= mostPooled
	return isWorthIt && isPlainInt(fn, room) && fn.PortableType(room) && isCheap(fn, room)
}

// streamOf matches a call that makes a reader or writer with a buffer inside. Package csv
// makes its own only if it is not given one.
func streamOf(fn *facts.Func, e ast.Expr) (call *ast.CallExpr, maker string) {
	call = fn.Call(e, "bufio.NewReader", "bufio.NewWriter", "encoding/csv.NewReader", "encoding/csv.NewWriter",
		"compress/gzip.NewWriter", "compress/zlib.NewWriter")
	if call == nil || strings.HasPrefix(pointee(fn, call.Args[0]), "bufio.") || !fn.PortableType(call.Args[0]) {
		return nil, ""
	}
	return call, strings.Replace(fn.Callee(call), "encoding/csv", "bufio", 1)
}

// mayBeBuffered reports whether bufio may hand back the stream itself, which is not ours to pool.
func (b shortLived) mayBeBuffered(fn *facts.Func) bool {
	return strings.HasPrefix(b.stream, "bufio.") && types.IsInterface(fn.Info.TypeOf(b.made.Args[0]))
}

// staysOnStack reports whether the compiler is likely to allocate nothing for the buffer.
func (b shortLived) staysOnStack(fn *facts.Func, loan facts.Loan) bool {
	isSlice := b.made != nil && b.stream == ""
	return isSlice && fn.IsConstant(b.made.Args[len(b.made.Args)-1]) && len(loan.Doubts) == 0
}

func (b shortLived) whyNoPool(fn *facts.Func) string {
	if _, startup := fn.Placement(); startup == facts.Reordered {
		return becauseStartup
	}
	// The deferred call keeps the buffer alive, where the old code let go of it after its last use.
	list, i := fn.Siblings(b.Stmt)
	for last := len(list) - 1; last > i && !fn.Mentions(list[last], b.v); last-- {
		if recurs(fn, list[last]) {
			return "each level of a recursion would hold on to a buffer that it is done with"
		}
	}
	return ""
}

// costly returns the declaration, and the uses in which the buffer may be made or grow.
func (b shortLived) costly(fn *facts.Func) []ast.Node {
	nodes := []ast.Node{b.Stmt}
	if isMadeAtOnce := b.made != nil && !strings.HasPrefix(b.stream, "compress/"); isMadeAtOnce {
		return nodes
	}
	for _, use := range fn.Uses(b.v) {
		if sel, ok := fn.Parent(use).(*ast.SelectorExpr); !ok || sel.Sel.Name != "String" {
			nodes = append(nodes, use)
		}
	}
	return nodes
}

// borrowers names the code out of view that gets the buffer's memory.
func (b shortLived) borrowers(fn *facts.Func, loan facts.Loan) (names []string) {
	if b.stream != "" && !fn.KeepsNoBytes(b.made.Args[0]) {
		method := choice(strings.HasSuffix(b.stream, "Reader"), ".Read", ".Write")
		names = append(names, abridged(fn.File.Text(b.made.Args[0]))+method)
	}
	for _, call := range loan.Doubts {
		names = appendNew(names, abridged(types.ExprString(call.Fun)))
	}
	return names
}

// trusting adds the assumption that c needs, if any.
func (b shortLived) trusting(c *change, loan facts.Loan) *change {
	if borrowers := b.borrowers(c.fn, loan); len(borrowers) > 0 {
		c.assuming("%s %s only the contents of %s, and nothing of it after returning",
			listed(borrowers), choice(len(borrowers) == 1, "uses", "use"), b.v.Name())
	}
	return c
}

// hoist declares the buffer ahead of its loop, and empties it on each turn.
func (b shortLived) hoist(fn *facts.Func) *change {
	c := newChange(fn)
	c.above(fn.Loop(b.Stmt), c.text(b.Stmt))
	c.replace(b.Stmt, b.v.Name()+".Reset()")
	return c.winsIf(true).titled("use one %s for all turns of the loop", b.v.Name())
}

func (b shortLived) pool(fn *facts.Func) *change {
	c, name := newChange(fn), b.v.Name()
	pool := c.choose(fn.FreeInPackage, []string{camel(shortName(fn), "pool"), camel(shortName(fn), name, "pool")})
	home, _ := fn.Placement()
	c.at(home).declare(fmt.Sprintf("// %s keeps the buffers of %s between calls.\nvar %[1]s %[3]s.Pool", pool, shortName(fn), c.pkg("sync")))
	switch {
	case b.made == nil:
		b.poolBuffer(c, "&"+pool)
	case b.stream == "":
		b.poolSlice(c, "&"+pool)
	default:
		b.poolStream(c, "&"+pool)
	}
	return c.winsIf(b.stream != "").titled("take %s from a pool", name)
}

// replaceDeclaration puts first in the place of the declaration, and rest after its comment.
func (b shortLived) replaceDeclaration(c *change, first, rest string) {
	c.replace(b.Stmt, first)
	c.insert(c.endWithComment(b.Stmt), "\n"+rest)
}

func (b shortLived) poolBuffer(c *change, pool string) {
	get, put := c.helper(getBufferTemplate, "getBuffer", "getPooledBuffer"), c.helper(putBufferTemplate, "putBuffer", "putPooledBuffer")
	b.replaceDeclaration(c, fmt.Sprintf("%s := %s(%s)", b.v.Name(), get, pool), fmt.Sprintf("defer %s(%s, %s)", put, pool, b.v.Name()))
	for _, use := range c.fn.Uses(b.v) {
		if address, ok := c.fn.Parent(use).(*ast.UnaryExpr); ok {
			c.replace(address, use.Name)
		}
	}
}

func (b shortLived) poolSlice(c *change, pool string) {
	get, put := c.helper(getBytesTemplate, "getBytes", "getPooledBytes"), c.helper(putBytesTemplate, "putBytes", "putPooledBytes")
	pooled, room := c.local("pooled", camel("pooled", b.v.Name())), c.text(b.made.Args[len(b.made.Args)-1])
	b.replaceDeclaration(c, fmt.Sprintf("%s := %s(%s, %s)", pooled, get, pool, room),
		fmt.Sprintf("defer %s(%s, %s)\n%s := (*%[3]s)[:%[5]s:%s]", put, pool, pooled, b.v.Name(), c.text(b.made.Args[1]), room))
}

func (b shortLived) poolStream(c *change, pool string) {
	importPath, kind, _ := strings.Cut(b.stream, ".New")
	from := path.Base(importPath)
	fill := strings.NewReplacer("$PKG", c.pkg(importPath), "PKG", from, "KIND", kind, "STREAM", strings.ToLower(kind[:1])).Replace
	getTemplate, putTemplate, noun := getStreamTemplate, putStreamTemplate, strings.ToUpper(from[:1])+from[1:]+kind
	source, putArgs := c.text(b.made.Args[0]), ""
	if b.mayBeBuffered(c.fn) {
		getTemplate, putTemplate, noun, putArgs = getUnlessBufferedTemplate, putUnlessBufferedTemplate, kind, ", "+source
	}
	get, put := c.helper(fill(getTemplate), "get"+noun, "getPooled"+noun), c.helper(fill(putTemplate), "put"+noun, "putPooled"+noun)
	name, wrapper := b.v.Name(), ""
	if c.fn.Callee(b.made) != b.stream {
		name = c.local("buffered", camel("buffered", kind))
		wrapper = fmt.Sprintf("\n%s := %s(%s)", b.v.Name(), c.text(b.made.Fun), name)
	}
	if putArgs != "" && source == name {
		name = c.local("buffered", camel("buffered", kind)) // or it would hide the stream
		wrapper = fmt.Sprintf("\n%s := %s", b.v.Name(), name)
	}
	b.replaceDeclaration(c, fmt.Sprintf("%s := %s(%s, %s)", name, get, pool, source),
		fmt.Sprintf("defer %s(%s, %s%s)%s", put, pool, name, putArgs, wrapper))
}
