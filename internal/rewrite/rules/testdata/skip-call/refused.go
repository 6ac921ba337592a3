package fixture

import "strings"

func (p *Parser) next() int {
	p.Pos++
	return p.Pos
}

func Advances(p *Parser) {
	p.tracef("%d", p.next()) // want "an argument may have an effect"
}

func (p *Parser) note(message string) {
	if p.Tracing {
		p.Log = append(p.Log, message)
	}
	p.Pos++
}

func ActsAnyway(p *Parser, s string) { p.note(strings.ToUpper(s)) }

var verbose = true

func say(log *[]string, message string) {
	if verbose {
		*log = append(*log, message)
	}
}

func Shadowed(s string, verbose bool) (log []string) {
	say(&log, strings.ToUpper(s))
	return log
}

func Deferred(p *Parser, s string) {
	defer p.tracef("%s", s)
	p.Tracing = true
}

func NothingToSave(p *Parser) { p.tracef("start") }

type topic string

func (t topic) isOn() bool { return t == "parser" }

func sayOn(t topic, log *[]string, message string) {
	if t.isOn() {
		*log = append(*log, message)
	}
}

type level int

var onlyLevel any = level(2)

func sayAt(l level, log *[]string, message string) {
	if onlyLevel == l {
		*log = append(*log, message)
	}
}

func UntypedConstants(s string) (log []string) {
	sayOn("parser", &log, strings.ToUpper(s))
	sayAt(2, &log, strings.ToUpper(s))
	return log
}
