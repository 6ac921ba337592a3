package input

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A printer turns a program into statements that do what the probe does. Its variables have the
// probe's names until rename gives them better ones.
type printer struct {
	*Catalog
	brief    bool     // whether this is for a message, and need not compile
	ran      []int    // the IDs of the calls to print
	allRan   bool     // or else, whether to print them all
	variable string   // as in Example; it must have a name
	sharers  []string // the variables that share memory, which must too

	statements []statement
	labels     map[int]string    // the variable of each
	hints      map[string]string // what to call each variable
	support    []string          // the declarations that the statements need
}

type statement struct {
	names  []string
	expr   string
	isCall bool // and so stays when its names are unused
}

func (p *printer) declare(name, hint, expr string) string {
	p.statements = append(p.statements, statement{names: []string{name}, expr: expr})
	p.hints[name] = hint
	return name
}

// value returns an expression, after any statements that it needs. It is typed if it is no constant.
func (p *printer) value(v probe.Value, at param) string {
	var expr string
	name := probe.ResultName(v.ID, 0)
	switch {
	case v.Ref != 0:
		expr = p.labels[v.Ref]
	case v.On != 0 && !p.didRun(v):
		return name
	case v.Op != 0 && p.Op(v.Op).watched:
		p.call(v, p.labels[v.On])
		expr = name
	case v.Op != 0:
		expr = p.apply(v, nil)
	default:
		expr = p.data(v, at.shape)
	}
	isLabelled := v.Label != 0 && v.Keeps == 0
	if (len(v.Then) > 0 || isLabelled) && expr != name {
		expr = p.declare(name, "v", expr)
	}
	if isLabelled {
		p.setLabel(v.Label, name)
		p.hints[name] = "v"
	}
	for i, next := range v.Then {
		p.hints[name] = "v"
		if !next.OnResult {
			p.call(next, name)
		} else if receiver := p.latestFit(v.Then[:i], next); receiver != "" {
			p.call(next, receiver)
		}
	}
	if held := probe.ArgName(v.ID); held == p.variable || slices.Contains(p.sharers, held) {
		if expr == "nil" {
			expr = "(" + at.shape.name + ")(nil)"
		}
		return p.declare(held, cmp.Or(at.name, "arg"), expr)
	}
	return expr
}

func (p *printer) setLabel(label int, variable string) {
	if p.labels == nil {
		p.labels = map[int]string{}
	}
	p.labels[label] = variable
}

// kept returns the variable in which fakes keep an argument, and declares it on first use.
func (p *printer) kept(fake probe.Value, s *shape) string {
	if p.labels[fake.Label] == "" {
		t := s.typ.Underlying().(*types.Signature).Params().At(fake.Keeps - 1).Type()
		p.setLabel(fake.Label, p.declare(probe.ResultName(fake.ID, 0), "kept", "("+p.shapeOf(t).name+")(nil)"))
	}
	return p.labels[fake.Label]
}

// phase is the variable that counts the calls with [probe.Value.Later]. No value has the ID 0.
const phase = "whetP0"

// latestFit names the result that a call with [probe.Value.OnResult] gets, if any.
func (p *printer) latestFit(earlier []probe.Value, call probe.Value) string {
	for _, v := range slices.Backward(earlier) {
		result, receiver := p.Op(v.Op).result, p.Op(call.Op).receiverType
		gaveResult := result != nil && v.Times == 0 && p.didRun(v)
		if !gaveResult {
			continue
		}
		if result.name == receiver || "*"+result.name == receiver {
			if call.Back == 0 {
				return probe.ResultName(v.ID, 0)
			}
			call.Back--
		}
	}
	return ""
}

func (p *printer) didRun(call probe.Value) bool { return p.allRan || slices.Contains(p.ran, call.ID) }

func (p *printer) call(v probe.Value, receiver string) {
	if v.Times > 0 {
		if p.didRun(v) {
			p.statements = append(p.statements, statement{expr: p.repeatedCall(v, receiver), isCall: true})
		}
		return
	}
	var args []string
	if receiver != "" {
		args = []string{receiver}
	}
	s := statement{expr: p.apply(v, args), isCall: true}
	for i, t := range p.Op(v.Op).results {
		name := probe.ResultName(v.ID, i)
		s.names = append(s.names, name)
		p.hints[name] = "result"
		if t == errorType {
			p.hints[name] = "err"
		}
	}
	if p.didRun(v) {
		if v.Later && p.hints[phase] != "" {
			p.statements = append(p.statements, statement{expr: phase + "++", isCall: true})
		}
		p.statements = append(p.statements, s)
	}
}

// apply spells an op with its arguments, which follow any that are given.
func (p *printer) apply(v probe.Value, args []string) string {
	op := p.Op(v.Op)
	var fields []string
	for i, item := range v.Items {
		args = append(args, p.value(item, op.params[i]))
		if op.literalOf != "" && !item.Nil {
			fields = append(fields, op.params[i].name+": "+args[i])
		}
	}
	p.support = append(p.support, op.support)
	switch {
	case op.literalOf != "":
		return op.literalOf + "{" + strings.Join(fields, ", ") + "}"
	case op.template == "$0" && args[0] == "nil":
		return "(" + op.params[0].shape.name + ")(nil)"
	case p.brief:
		return fill(cmp.Or(op.brief, op.template), args)
	}
	return fill(op.template, args)
}

func (p *printer) items(v probe.Value, s *shape) (items []string) {
	for i, item := range v.Items {
		part := p.partOf(v, s, i)
		expr := p.value(item, part)
		mayElideType := s.kind != funcKind && s.kind != pointerKind && s.kind != chanKind && s.kind != structKind
		if inner, ok := strings.CutPrefix(expr, part.shape.name+"{"); ok && mayElideType {
			expr = "{" + inner
		}
		items = append(items, expr)
	}
	return items
}

// data spells a value that no op makes.
func (p *printer) data(v probe.Value, s *shape) string {
	switch {
	case v.Type != nil:
		return p.dynamic(v)
	case v.Counts:
		return counted(v, s)
	case v.Times > 0 && len(v.Items) > 0:
		return p.repeatedItems(v, s)
	case s.isScalar():
		return scalar(v, s)
	case v.Nil:
		return zero(s)
	}
	switch items := p.items(v, s); s.kind {
	case bytesKind:
		return s.name + "(" + quote(v.Text) + ")"
	case mapKind:
		return s.name + "{" + strings.Join(entries(items), ", ") + "}"
	case structKind:
		var fields []string
		for i, item := range items {
			if !v.Items[i].Nil {
				fields = append(fields, s.fields[i].name+": "+item)
			}
		}
		return s.name + "{" + strings.Join(fields, ", ") + "}"
	case pointerKind:
		if strings.HasPrefix(items[0], s.elem.name+"{") {
			return "&" + items[0]
		}
		if s.elem.isScalar() || items[0] == "nil" {
			items[0] = "(" + s.elem.name + ")(" + items[0] + ")"
		}
		return "&" + p.declare(fmt.Sprint("whetP", v.ID), "p", items[0])
	case chanKind:
		return fmt.Sprintf("func() %s { c := make(chan %s, %d); for _, x := range []%[2]s{%[4]s} { c <- x }; close(c); return c }()", s.name, s.elem.name, len(items), strings.Join(items, ", "))
	case funcKind:
		return p.fake(v, s, items)
	default:
		return s.name + "{" + strings.Join(items, ", ") + "}"
	}
}

// dynamic spells a value with its type, which an empty interface keeps.
func (p *printer) dynamic(v probe.Value) string {
	s := p.shapeOfDynamic(v.Type)
	expr := p.value(v.Items[0], param{shape: s})
	switch {
	case s.isScalar():
		return s.name + "(" + expr + ")"
	case expr == "nil":
		return "(" + s.name + ")(nil)"
	}
	return expr
}

func zero(s *shape) string {
	switch s.typ.Underlying().(type) {
	case *types.Struct, *types.Array:
		return s.name + "{}"
	}
	return "nil"
}

// entries pairs keys with values. Of equal keys the last wins, as in the probe.
func entries(items []string) (list []string) {
	for i := 0; i < len(items); i += 2 {
		list = slices.DeleteFunc(list, func(entry string) bool { return strings.HasPrefix(entry, items[i]+": ") })
		list = append(list, items[i]+": "+items[i+1])
	}
	return list
}

// quote spells a string, and a long one by what it repeats, if it can.
func quote(text string) string {
	if isRun(text) {
		return fmt.Sprintf("‹strings›.Repeat(%+q, %d)", text[:1], len(text))
	}
	if first, rest, ok := strings.Cut(text, "\n"); ok && isRun(first) {
		return quote(first) + ` + "\n" + ` + quote(rest)
	}
	if periodic, ok := quotePeriodic(text); ok {
		return periodic
	}
	return strconv.QuoteToASCII(text)
}

func scalar(v probe.Value, s *shape) string {
	switch n := int64(v.Bits); {
	case s.kind == textKind && s.name != "string" && len(v.Text) >= shortestRun:
		return s.name + "(" + quote(v.Text) + ")"
	case s.kind == textKind:
		return quote(v.Text)
	case s.kind == boolKind:
		return strconv.FormatBool(n != 0)
	case s.name == "rune" && n >= ' ' && unicode.IsPrint(rune(n)):
		return strconv.QuoteRuneToASCII(rune(n))
	case s.kind == intKind && s.signed:
		return strconv.FormatInt(n, 10)
	case s.kind == intKind:
		return strconv.FormatUint(v.Bits, 10)
	}
	text := strconv.FormatFloat(math.Float64frombits(v.Bits), 'g', -1, s.bits)
	special, ok := map[string]string{"NaN": "NaN()", "+Inf": "Inf(1)", "-Inf": "Inf(-1)", "-0": "Copysign(0, -1)"}[text]
	switch {
	case !ok:
		return text
	case s.name == "float64":
		return "‹math›." + special
	}
	return s.name + "(‹math›." + special + ")"
}

// fake spells what the probe's fake functions do.
func (p *printer) fake(v probe.Value, s *shape, items []string) string {
	fake := probe.Fake(v.Bits)
	head, names := p.signature(s.typ.Underlying().(*types.Signature))
	var read, body []string
	for i, name := range names {
		if fake.Reads(i) {
			read = append(read, name)
		}
	}
	text := "‹fmt›.Sprintln(" + strings.Join(read, ", ") + ")"
	if fake&probe.FakeLogs != 0 && p.variable == probe.Calls {
		body = append(body, fmt.Sprintf("%s = append(%[1]s, %s)", probe.Calls, text))
	}
	if v.Keeps != 0 {
		body = append(body, p.kept(v, s)+" = "+names[v.Keeps-1])
	}
	var rows []string
	for row := range slices.Chunk(items, max(1, len(s.outputs))) {
		rows = append(rows, "return "+strings.Join(row, ", "))
	}
	switch {
	case fake&probe.FakeLess != 0:
		rows = []string{"return ‹fmt›.Sprint(x0) < ‹fmt›.Sprint(x1)"}
	case fake&probe.FakeEqual != 0:
		rows = []string{"return ‹fmt›.Sprint(x0) == ‹fmt›.Sprint(x1)"}
	case fake&probe.FakeCompare != 0:
		rows = []string{"return ‹strings›.Compare(‹fmt›.Sprint(x0), ‹fmt›.Sprint(x1))"}
	case len(rows) > 1:
		row := "int(‹hash/crc32›.ChecksumIEEE([]byte(" + text + "))>>1)"
		if fake&probe.FakeDrifts != 0 {
			if p.hints[phase] == "" {
				p.declare(phase, "phase", "0")
			}
			row = "(" + row + ">>1 + " + phase + ")"
		}
		if fake&probe.FakeInTurn != 0 {
			row = p.declare(fmt.Sprint("whetP", v.ID), "turn", "-1")
			body = append(body, row+"++")
		}
		cases := ""
		for i, each := range rows[1:] {
			cases += fmt.Sprintf("case %d: %s; ", i+1, each)
		}
		rows = []string{fmt.Sprintf("switch %s %% %d { %s}", row, len(rows), cases), rows[0]}
	}
	return "func" + head + " { " + strings.Join(append(body, rows...), "; ") + " }"
}

// lines returns the statements without the variables that neither they nor the code after them use.
func (p *printer) lines(after string) (lines []string) {
	variables := regexp.MustCompile(variablePattern)
	used := variables.FindAllString(after, -1)
	for _, s := range slices.Backward(p.statements) {
		names, needed := slices.Clone(s.names), false
		for i, name := range names {
			if slices.Contains(used, name) {
				needed = true
			} else {
				names[i] = "_"
			}
		}
		switch {
		case needed:
			lines = append(lines, strings.Join(names, ", ")+" := "+s.expr)
		case s.isCall && len(names) > 0 && !p.brief:
			lines = append(lines, strings.Join(names, ", ")+" = "+s.expr)
		case s.isCall:
			lines = append(lines, s.expr)
		default:
			continue
		}
		used = append(used, variables.FindAllString(s.expr, -1)...)
	}
	slices.Reverse(lines)
	return lines
}

// rename gives variables names that read well and shadow nothing.
func (p *printer) rename(text string) string {
	names := map[string]string{}
	// The printed code has variables of its own.
	taken := map[string]bool{"t": true, "i": true, "got": true, "want": true, "_": true, "c": true, "x": true}
	return regexp.MustCompile(variablePattern).ReplaceAllStringFunc(text, func(variable string) string {
		for n := 1; names[variable] == ""; n++ {
			name := p.hints[variable]
			if n > 1 {
				name += strconv.Itoa(n)
			}
			isPackage := strings.Contains(text, "‹"+name+"›") || strings.Contains(text, "/"+name+"›")
			shadows := isPackage || p.isDeclared(name) || types.Universe.Lookup(name) != nil
			switch {
			case !token.IsIdentifier(name):
				p.hints[variable] = "v"
			case !taken[name] && !shadows:
				names[variable], taken[name] = name, true
			}
		}
		return names[variable]
	})
}
