package fixture

import (
	"bufio"
	"bytes"
)

func Visited(data []byte) (n int) {
	visit := func(line string) { n += len(line) }
	s := bufio.NewScanner(bytes.NewReader(data)) // want "assumes that nothing changes the bytes of data while"
	for s.Scan() {
		visit(s.Text())
	}
	return n
}

func Stored(data []byte) (last [1]byte) {
	scratch := make([]byte, 1)
	r := bufio.NewReader(bytes.NewReader(data)) // want "assumes that nothing changes"
	scratch[0], _ = r.ReadByte()
	last[0], _ = r.ReadByte()
	return last
}

func KeptLine(data []byte) int {
	s := bufio.NewScanner(bytes.NewReader(data)) // want "assumes that nothing changes the bytes of data or of its lines, and no line is kept past the next Scan"
	s.Scan()
	first := s.Bytes()
	s.Scan()
	return len(first)
}

func Trimmed(data []byte) (n int) {
	s := bufio.NewScanner(bytes.NewReader(data)) // want "assumes that nothing changes the bytes of data or of its lines"
	for s.Scan() {
		n += len(append(s.Bytes()[:0:0], 'a'))
	}
	return n
}

func skipping(text string) bool {
	s := bufio.NewScanner(bytes.NewReader([]byte(text))) // want "assumes that nothing changes the bytes of []byte(text) or of its lines, and no line is kept past the next Scan"
	next := func() bool { return s.Scan() }
	if next() {
		line := s.Bytes()
		return next() && bytes.Equal(line, []byte("a"))
	}
	return false
}
