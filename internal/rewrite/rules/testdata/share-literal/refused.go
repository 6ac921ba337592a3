package fixture

import "bytes"

func (p *parser) pushNext(step []byte) {
	step[0]++
	p.push(step)
}

func Changed() string {
	var p parser
	p.pushNext([]byte("a")) // want "is changed"
	return string(p.path[0])
}

func OnTheStack(b []byte) bool { return bytes.HasPrefix(b, []byte("a")) }

func NotConstant(c byte) string {
	const local = 'a'
	var p parser
	p.push([]byte{c})
	p.push([]byte{local})
	return string(p.path[0])
}
