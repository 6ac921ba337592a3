package fixture

import "bytes"

type parser struct{ path [][]byte }

func (p *parser) push(step []byte) { p.path = append(p.path, step) }

func Steps(n uint8) string {
	var p parser
	p.push([]byte("root")) // want "once, as rootStep; assumes that no code writes"
	for range n % 4 {
		p.push([]byte{'['}) // want "once, as stepsStep; assumes"
	}
	return string(bytes.Join(p.path, nil))
}
