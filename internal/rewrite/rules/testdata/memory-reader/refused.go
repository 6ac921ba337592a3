package fixture

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

func Words(text string) (n int) {
	s := bufio.NewScanner(strings.NewReader(text))
	s.Split(bufio.ScanWords)
	for s.Scan() {
		n++
	}
	return n
}

func OwnBuffer(text string, buffer []byte) bool {
	s := bufio.NewScanner(strings.NewReader(text))
	s.Buffer(buffer, 100)
	return s.Scan()
}

func SharedReader(text string) int {
	r := strings.NewReader(text)
	s := bufio.NewScanner(r)
	s.Scan()
	return r.Len()
}

func HandedOn(text string) string {
	s := bufio.NewScanner(strings.NewReader(text))
	return func(s *bufio.Scanner) string { s.Scan(); return s.Text() }(s)
}

func Reassigned(text string) string {
	r := strings.NewReader(text)
	text = "other"
	s := bufio.NewScanner(r) // want "order"
	s.Scan()
	return s.Text() + text
}

func Drained(text string) (n int) {
	r := strings.NewReader(text)
	for all := []byte("a"); len(all) > 0; all, _ = io.ReadAll(r) {
		n++
	}
	return n
}

func UnreadError(data []byte) string {
	r := bufio.NewReader(bytes.NewReader(data))
	return r.UnreadRune().Error()
}

func NeverNil(data []byte) bool {
	r := bufio.NewReader(bytes.NewReader(data))
	line, _ := r.ReadBytes('\n')
	return line == nil
}

func Overtaken(text string) (order string) {
	note := func(step string) string { order += step; return text }
	all := map[string][]byte{}
	r := strings.NewReader(note("reader"))
	all[note("key")], _ = io.ReadAll(r) // want "order"
	return order
}
