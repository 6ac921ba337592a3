package fixture

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

// withReturns gives the driver's text both kinds of line end.
func withReturns(s string) string { return strings.ReplaceAll(s, "/", "\r") }

func Lines(s string) (lines []string, err error) {
	data := []byte(withReturns(s))
	scanner := bufio.NewScanner(bytes.NewReader(data)) // want "cut data into lines without a bufio.Scanner"
	for scanner.Scan() {
		lines = append(lines, scanner.Text())
	}
	return lines, scanner.Err()
}

func Header(data []byte) bool {
	// The reader has a name.
	reader := bytes.NewBuffer(data)
	want := "a"
	s := bufio.NewScanner(reader) // want "cut data into lines"
	s.Split(bufio.ScanLines)
	if !s.Scan() || s.Text() != want {
		return s.Bytes() == nil
	}
	return s.Scan() && len(s.Bytes()) != 0
}

// Limited goes on scanning after a line that is too long.
func Limited(text string) (seen []string, errs []error) {
	s := bufio.NewScanner(strings.NewReader(withReturns(text))) // want "into lines"
	s.Buffer(make([]byte, 0, 2), 4)
	for range 8 {
		more := s.Scan()
		seen, errs = append(seen, s.Text(), map[bool]string{true: "more"}[more]), append(errs, s.Err())
	}
	return seen, errs
}

func LargerBuffer(text string) (n int, err error) {
	s := bufio.NewScanner(bytes.NewReader([]byte(text))) // want "into lines"
	s.Buffer(make([]byte, 5), 2)
	for s.Scan() {
		line := s.Bytes()
		n += len(line)
	}
	return n, s.Err()
}

// AtTheLimit has a line of about the default limit.
func AtTheLimit(before, after string, over int) (lengths []int, err error) {
	long := strings.Repeat("x", bufio.MaxScanTokenSize+over%3-1)
	s := bufio.NewScanner(strings.NewReader(before + "\n" + long + withReturns(after))) // want "into lines"
	for s.Scan() {
		lengths = append(lengths, len(s.Text()))
	}
	return lengths, s.Err()
}

func Runes(text string) (seen []rune) {
	r := bufio.NewReader(strings.NewReader(text)) // want "read text without a bufio.Reader"
	for {
		c, _, err := r.ReadRune()
		seen = append(seen, c)
		if err != nil || c == 'a' {
			r.UnreadRune()
			r.UnreadRune()
			b, _ := r.ReadByte()
			r.UnreadRune()
			seen = append(seen, rune(b))
		}
		if err != nil {
			return seen
		}
	}
}

func Records(data []byte) (records []string, err error) {
	r := bufio.NewReader(bytes.NewReader(data)) // want "read data without a bufio.Reader"
	for err == nil {
		var record string
		record, err = r.ReadString('/')
		records = append(records, record)
	}
	return records, err
}

func All(data []byte) ([]byte, error) {
	return io.ReadAll(bytes.NewReader(data)) // want "copy data at once"
}

func AllHeld(text string) int {
	r := strings.NewReader(text[1:])
	all, _ := io.ReadAll(r) // want "copy text[1:] at once"
	return len(all)
}
