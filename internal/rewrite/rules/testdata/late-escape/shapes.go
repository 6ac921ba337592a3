package fixture

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

type token struct {
	text string
	pos  int
}

type problem struct{ at *int }

func (p *problem) Error() string { return fmt.Sprint("at ", *p.at) }

func (t *token) advance() { t.pos++ }

func Branch(s string, n int) (int, error) {
	tok := token{s, n} // want "copy tok on the path"
	tok.advance()
	if len(s)%2 == 0 {
		return 0, &problem{at: &tok.pos}
	}
	return tok.pos, nil
}

func Parameter(n int, s string) error { // want "copy n on the paths"
	switch len(s) {
	case 0:
		return &problem{at: &n}
	case 1:
		n++
		return &problem{at: &n}
	}
	return nil
}

func AfterFastPath(n int, s string) string { // want "copy n on the path"
	if s == "" {
		return ""
	}
	_, err := fmt.Sscan(s, &n)
	return fmt.Sprint(n, err)
}

func EachTurn(words []string) (all []*string) {
	for _, word := range words { // want "copy word"
		if len(word) > 2 {
			all = append(all, &word)
			continue
		}
		word += "!"
	}
	return all
}

func Array(a, b byte) error {
	head := [2]byte{a, b} // want "copy head"
	if !bytes.Equal(head[:], []byte("ok")) {
		return fmt.Errorf("bad header %x", head[:])
	}
	return nil
}

func Closure(n int) int {
	total := n // want "copy total"
	total *= 2
	if n%3 == 0 {
		done := make(chan int)
		go func() {
			total++
			done <- total
		}()
		return <-done
	}
	return total
}

func Declared(s string) string {
	// out collects the quoted text.
	var out strings.Builder // want "declare out where"
	if !strings.Contains(s, " ") {
		return s
	}
	fmt.Fprintf(&out, "%q", s)
	return out.String()
}

func BeforeTheLoop(words []string) (all []*int) {
	n := len(words) // want "copy n on the path"
	if n < 2 {
		return nil
	}
	for range words {
		all = append(all, &n)
		*all[0]++
	}
	return all
}

func ReadAgain(s string, n int) (problems []error, next int) {
	tok := token{s, n} // want "copy tok on the path that lets its address out; assumes"
	if s == "" {
		problems = append(problems, &problem{at: &tok.pos})
	}
	return problems, tok.pos + 1
}

func Target(s string, n int) int {
	err := Parameter(n, s)
	var p *problem // want "declare p only if err != nil"
	if errors.As(err, &p) {
		return *p.at
	}
	return 0
}

func SecondCondition(s string) int {
	var n int // want "declare n only if len(s) > 1"
	if len(s) > 1 && scans(s, &n) {
		return n
	}
	return -1
}

func scans(s string, into any) bool {
	_, err := fmt.Sscan(s, into)
	return err == nil
}
