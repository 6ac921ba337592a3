package rules

// channel-queue puts a plain queue in the place of a buffered channel that one goroutine
// both fills and polls, as a lexer without a goroutine does:
//
//	items: make(chan item, 10)
//	lx.items <- x
//	select {
//	case x := <-lx.items:
//	default:
//	}

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var channelQueue = newRule("channel-queue", "queue without a channel where there is one goroutine", findPolledChannels,
	winsAtAnySize())

const queueTemplate = `// $name stands in for a buffered channel. It needs no lock, as one goroutine alone uses it.
type $name struct {
	ring    [$size]$elem
	head, n int
}

func (q *$name) len() int {
	if q == nil {
		return 0
	}
	return q.n
}

func (q *$name) push(x $elem) {
	if q == nil || q.n == len(q.ring) {
		select {} // nobody can make room
	}
	q.ring[(q.head+q.n)%len(q.ring)] = x
	q.n++
}

func (q *$name) pop() (x $elem) {
	if q.len() == 0 {
		select {} // nobody can send
	}
	x, q.ring[q.head] = q.ring[q.head], x
	q.head = (q.head + 1) % len(q.ring)
	q.n--
	return x
}`

// A polledChannel is a field that holds a buffered channel, with all its uses.
type polledChannel struct {
	field    *types.Var
	decl     *ast.Field
	makes    []*ast.CallExpr
	sends    []*ast.SendStmt
	polls    []*ast.CommClause
	receives []*ast.UnaryExpr // outside any select
	lengths  []*ast.CallExpr
}

func findPolledChannels(fn *facts.Func) (found []finding) {
	for clause := range facts.All[*ast.CommClause](fn.Body) {
		q, ok := asPolledChannel(fn, clause)
		if !ok || q.polls[0] != clause {
			continue
		}
		owner := fn.FieldOwner(q.field)
		costly := slices.Concat([]ast.Node{clause.Comm}, nodesOf(q.sends), nodesOf(q.receives), nodesOf(q.makes))
		switch {
		case !fn.Internal(q.field) || !fn.SetOnlyByName(q.field) || !q.isEditable(fn):
			found = append(found, refuse(q.field.Name(), clause.Comm, "code that cannot be edited may use the channel"))
		case !q.hasOneSize(fn):
			found = append(found, refuse(q.field.Name(), clause.Comm, "the size of the channel's buffer is not one constant that its type can name"))
		case fn.Confined(owner):
			found = append(found, offer(q.field.Name(), costly, q.rewrite(fn)))
		case !q.looksConcurrent(fn, owner):
			c := q.rewrite(fn).assuming("no two goroutines use the same %s at once", owner.Obj().Name())
			found = append(found, offer(q.field.Name(), costly, c))
		}
	}
	return found
}

func asPolledChannel(fn *facts.Func, clause *ast.CommClause) (q polledChannel, ok bool) {
	receive := polledBy(fn, clause)
	if receive == nil {
		return q, false
	}
	if q.field = fieldOf(fn, receive.X); q.field == nil || fn.FieldOwner(q.field) == nil {
		return q, false
	}
	q.decl, ok = fn.Parent(fn.Declarer(q.field)).(*ast.Field)
	if !ok || len(q.decl.Names) != 1 {
		return q, false
	}
	_, isSpeltOut := q.decl.Type.(*ast.ChanType)
	allFit := isSpeltOut && every(fn.Uses(q.field), func(use *ast.Ident) bool { return q.add(fn, use) })
	return q, allFit && len(q.makes) > 0 && len(q.sends) > 0 && len(q.polls) > 0
}

// polledBy returns the receive of a clause whose select has only a default besides, or nil.
func polledBy(fn *facts.Func, clause *ast.CommClause) *ast.UnaryExpr {
	clauses := fn.Parent(clause).(*ast.BlockStmt).List
	if len(clauses) != 2 || every(clauses, func(c ast.Stmt) bool { return c.(*ast.CommClause).Comm != nil }) {
		return nil
	}
	var value ast.Expr
	switch comm := clause.Comm.(type) {
	case *ast.ExprStmt:
		value = comm.X
	case *ast.AssignStmt:
		if len(comm.Lhs) == 1 && fn.Harmless(comm.Lhs[0]) {
			value = comm.Rhs[0]
		}
	}
	if receive, ok := value.(*ast.UnaryExpr); ok && isCheap(fn, receive.X) {
		return receive
	}
	return nil
}

// add files one use of the field, and reports whether a queue can serve it.
func (q *polledChannel) add(fn *facts.Func, use *ast.Ident) bool {
	place := fieldPlace(fn, use)
	if made := fn.Call(valueGiven(fn, place), "make"); made != nil {
		q.makes = append(q.makes, made)
		return len(made.Args) == 2
	}
	switch parent := fn.Parent(place).(type) {
	case *ast.SendStmt:
		q.sends = append(q.sends, parent)
		return parent.Chan == place && fn.Listed(parent)
	case *ast.CallExpr:
		q.lengths = append(q.lengths, parent)
		return fn.Callee(parent) == "len"
	case *ast.UnaryExpr:
		clause := facts.Enclosing[*ast.CommClause](fn.Package, parent)
		if clause != nil && clause.Comm != nil && facts.Contains(clause.Comm, parent) {
			q.polls = append(q.polls, clause)
			return polledBy(fn, clause) == parent
		}
		q.receives = append(q.receives, parent)
		_, asksIfClosed := fn.Info.TypeOf(parent).(*types.Tuple)
		return parent.Op == token.ARROW && !asksIfClosed
	}
	return false
}

func (q *polledChannel) isEditable(fn *facts.Func) bool {
	return fn.FileAt(q.decl.Pos()) != nil && every(fn.Uses(q.field), func(use *ast.Ident) bool { return fn.FileAt(use.Pos()) != nil })
}

// hasOneSize reports whether each make spells the same constant, and the queue's type can spell
// it too. An edit of a named constant then still changes the size.
func (q *polledChannel) hasOneSize(fn *facts.Func) bool {
	first := q.makes[0].Args[1]
	isOutOfReach := func(id *ast.Ident) bool {
		named, ok := fn.Info.Uses[id].(*types.Const)
		return !ok || named.Parent() != fn.Types.Scope() || !fn.IsBuiltWith(fn.Declarer(named), q.decl)
	}
	isSame := func(made *ast.CallExpr) bool {
		return types.ExprString(made.Args[1]) == types.ExprString(first) && !facts.Any(made.Args[1], isOutOfReach)
	}
	size, _ := fn.Int(first)
	return size > 0 && fn.Portable(first) && every(q.makes, isSame)
}

// looksConcurrent reports whether the struct has a lock or another channel, or a goroutine reaches the field.
func (q *polledChannel) looksConcurrent(fn *facts.Func, owner *types.Named) bool {
	for field := range owner.Underlying().(*types.Struct).Fields() {
		_, isChannel := field.Type().Underlying().(*types.Chan)
		if isChannel && field != q.field || strings.HasPrefix(strings.TrimPrefix(field.Type().String(), "*"), "sync") {
			return true
		}
	}
	return slices.ContainsFunc(fn.Funcs, func(other *facts.Func) bool {
		return facts.Any(other.Body, func(start *ast.GoStmt) bool {
			return fn.MayRun(func(n ast.Node) bool { return slices.Contains(nodesOf(fn.Uses(q.field)), n) }, start)
		})
	})
}

func (q *polledChannel) rewrite(fn *facts.Func) *change {
	c, elem := newChange(fn), q.decl.Type.(*ast.ChanType).Value
	name := c.choose(fn.FreeInPackage, []string{camel(subject(fn, elem), "queue"), camel(q.field.Name(), "queue")})
	size := types.ExprString(q.makes[0].Args[1])
	home := c.at(q.decl)
	code := strings.NewReplacer("$name", name, "$size", size, "$elem", home.text(elem)).Replace(queueTemplate)
	home.insert(home.endWithComment(home.fn.Decl), "\n\n"+code)
	home.replace(q.decl.Type, "*"+name)
	for _, made := range q.makes {
		part := c.at(made)
		part.replace(made, choice(part.fn.Hides("new"), "(&"+name+"{})", "new("+name+")"))
	}
	for _, length := range q.lengths {
		c.at(length).replace(length, c.at(length).text(length.Args[0])+".len()")
	}
	for _, receive := range q.receives {
		c.at(receive).replace(receive, c.at(receive).text(receive.X)+".pop()")
	}
	for _, send := range q.sends {
		part := c.at(send)
		part.replace(send, part.text(send.Chan)+".push("+part.text(send.Value)+")")
	}
	for _, clause := range q.polls {
		pollQueue(c.at(clause), clause)
	}
	return c.titled("make %s a plain queue, of type %s", q.field.Name(), name)
}

// pollQueue turns a select into a switch, in which a break means the same.
func pollQueue(c *change, clause *ast.CommClause) {
	receive := polledBy(c.fn, clause)
	queue, start := c.text(receive.X), facts.Enclosing[*ast.SelectStmt](c.fn.Package, clause).Pos()
	c.replaceSpan(start, start+token.Pos(len("select")), "switch")
	take := c.fn.File.Span(clause.Comm.Pos(), receive.Pos()) + queue + ".pop()"
	c.replaceSpan(clause.Comm.Pos(), clause.Colon+1, queue+".len() > 0:\n"+take+";")
}
