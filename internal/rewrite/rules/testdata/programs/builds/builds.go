// Another build declares these types and constants in its own way, so no rewrite
// may rely on what they are here.
package fixture

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math/big"
	"os"
	"reflect"
	"regexp"
	"sort"
	"strings"
)

type (
	word   = int64
	rank   = int
	reader = *bufio.Reader
	number = *big.Int
)

const (
	suffix  = "a"
	lineEnd = "\n"
	nothing = ""
)

func Replace(s string) string {
	const separator = string(os.PathSeparator)
	return strings.NewReplacer(separator, "-").Replace(s)
}

func Write(n word) (string, error) {
	var b bytes.Buffer
	err := binary.Write(&b, binary.BigEndian, n)
	return b.String(), err
}

func Read(data []byte) (n word, err error) {
	err = binary.Read(bytes.NewReader(data), binary.BigEndian, &n)
	return n, err
}

func Size(n word) int { return binary.Size(n) }

func Count(s string) int { return len(strings.Split(s, suffix)) }

func Depth(s string) int { return len(strings.Split(s, string(os.PathSeparator))) }

func First(s string) string { return strings.Split(s, suffix)[0] }

func Halve(n word, times int) (sum word) {
	for range times {
		sum += n / 2
		n = n & 0xffff * 0xffff
	}
	n &= 0xffff
	for range times {
		sum += n * 0xffff / 4
		n = (n + 1) & 0xffff
	}
	return sum
}

func Sort(ranks []rank) { sort.Slice(ranks, func(i, j int) bool { return ranks[i] < ranks[j] }) }

func Equal(a, b []rank) bool { return reflect.DeepEqual(a, b) }

func read(r reader, buf []byte) (int, error) { return io.ReadFull(r, buf) }

func parse(z number, s string) { z.SetString(s, 10) }

func Absolute(s string) (bool, error) { return regexp.MatchString("^"+string(os.PathSeparator), s) }

func Lines(s string) []string {
	var lines []string
	for _, line := range strings.Split(s, lineEnd) {
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func Something(s string) []string {
	var parts []string
	for _, part := range strings.Split(s, ",") {
		if part != nothing {
			parts = append(parts, part)
		}
	}
	return parts
}
