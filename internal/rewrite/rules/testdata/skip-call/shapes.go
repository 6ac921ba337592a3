package fixture

import (
	"fmt"
	"strings"
)

type Parser struct {
	Tracing bool
	Level   int
	Pos     int
	Log     []string
}

func (p *Parser) tracef(format string, args ...any) {
	if !p.Tracing {
		return
	}
	p.Log = append(p.Log, fmt.Sprintf(format, args...))
}

func (p *Parser) logAt(level int, message string) {
	if level > p.Level || p.Pos == 0 {
		return
	}
	p.Log = append(p.Log, message)
}

func expect(holds bool, message string) {
	if !holds {
		panic(message)
	}
}

func Boxed(p *Parser, word string) {
	p.tracef("%s at %d", word, p.Pos) // want "call p.tracef only if p.Tracing"
}

func Levelled(p Parser, word string) []string {
	p.logAt(2, strings.ToUpper(word)) // want "only if 2 <= p.Level && p.Pos != 0"
	return p.Log
}

func Asserted(n int, name string) {
	expect(n != 3, "bad count for "+name) // want "only if n == 3"
}

func indexed(p *Parser, words []string) {
	p.tracef("%s", words[0]) // want "assumes that words[0] always returns"
}

func described(p *Parser, node fmt.Stringer) {
	p.logAt(1, "at "+p.Log[0])    // want "assumes that \"at \"+p.Log[0] always returns, and never panics"
	p.tracef("%s", node.String()) // want "assumes that putting the arguments of tracef into words has no effect"
}
