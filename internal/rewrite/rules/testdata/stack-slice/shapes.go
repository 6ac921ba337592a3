package fixture

import (
	"fmt"
	"sort"
	"strings"
)

type path []string

func (p path) String() string { return strings.Join(p, ".") }

func Joined(words []string) string {
	var long []string // want "start long on the stack"
	for _, word := range words {
		if len(word) > 1 {
			long = append(long, word)
		}
	}
	sort.Strings(long)
	return strings.Join(long, ",")
}

func Stack(s string) (sum int) {
	open := []int{} // want "start open on the stack"
	for i, c := range s {
		if c == 'a' {
			open = append(open, i)
		} else if c == 'b' {
			open = open[:len(open)-1]
		}
	}
	for _, i := range open {
		sum += i
	}
	return sum
}

func Sized(n int8) (length, capacity int) {
	row := make([]int, int(n)) // want "keep row on the stack"
	return len(row), cap(row)
}

func Roomy(n, m int8) (length, capacity int) {
	row := make([]int, int(n), int(m)) // want "keep row on the stack"
	return len(row), cap(row)
}

func Failing(words []string, last string) (string, error) {
	key := make(path, 0, len(words)+1) // want "keep key on the stack"
	for _, word := range words {
		key = append(key, word)
		if word == "" {
			return "", fmt.Errorf("empty part in %s", key)
		}
	}
	key = append(key, last)
	return key.String(), nil
}

func ConstantSize(s string) error {
	head := make([]byte, 4) // want "keep head on the stack"
	copy(head, s)
	if head[0] != 'a' {
		return fmt.Errorf("bad header %x", head)
	}
	return nil
}
