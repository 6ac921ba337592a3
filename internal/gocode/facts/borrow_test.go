package facts_test

import "testing"

func TestOnlyReadAllowsAddressesThatAreReadThrough(t *testing.T) {
	table{
		yes: []string{`_ = «v».a + v.Get()`, `_ = len(«arr»[:])`},
		no:  []string{`«v».a++`, `«v».Set()`, `p = &«v»`, `unknown(&«v»)`, `call = func() int { return «v».a }`},
	}.run(t, func(c code) bool { return c.OnlyRead(c.variable()) })
}

func TestUndisturbedLooksIntoCalls(t *testing.T) {
	table{
		yes: []string{`_ = «pe.own»; «s = ""»`, `_ = «b[0]»; «p.Set()»`, `_ = «v.arr»; «unknown()»`},
		no: []string{
			`_ = «*q»; «p.Set()»`, `_ = «p.arr»; «unknown()»`, `_ = «v.arr»; «v = T{}»`,
			`p = &v; _ = «v.arr»; «unknown()»`, `_ = «global»; «*ip = 1»`,
		},
	}.run(t, func(c code) bool { return c.Undisturbed(c.expr(0), c.node(1)) })
}
