package fixture

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

func Lines(words []string) string {
	var buf bytes.Buffer // want "take buf from a pool"
	for _, word := range words {
		fmt.Fprintln(&buf, word)
	}
	return buf.String()
}

func writeTwice(w io.Writer, word string) {
	io.WriteString(w, word)
	w.Write([]byte(word))
}

func Helped(word string, n int) string {
	buf := new(bytes.Buffer) // want "take buf from a pool"
	writeTwice(buf, word)
	buf.WriteByte(byte(100 / n)) // the buffer goes back after a panic too
	return string(bytes.TrimSpace(buf.Bytes()))
}

func Encoded(words []string) []byte {
	buf := &bytes.Buffer{} // want "take buf from a pool"
	encoder := json.NewEncoder(buf)
	encoder.Encode(words)
	text := buf.Bytes()
	return append([]byte(nil), text[:len(text)-1]...)
}

func Nested(words []string) string {
	if len(words) == 0 || len(words) > 5 {
		return ""
	}
	buf := bytes.NewBuffer(nil) // want "take buf from a pool"
	buf.WriteString(words[0])
	buf.WriteString(Nested(words[1:]))
	return buf.String()
}

func Zeroed(data []byte, n int) string {
	block := make([]byte, n) // want "take block from a pool"
	copy(block, data)
	return hex.EncodeToString(block[:cap(block)])
}

func Appended(word string) string {
	out := make([]byte, 0, len(word)) // want "take out from a pool"
	for i := range len(word) {
		out = append(out, word[i]^1)
	}
	return string(out)
}

func FirstLine(text string) (string, error) {
	r := bufio.NewReader(strings.NewReader(text)) // want "take r from a pool"
	line, err := r.ReadSlice('\n')
	return string(line), err
}

func Fields(data []byte) int {
	r := csv.NewReader(bytes.NewReader(data)) // want "take r from a pool"
	r.Comma = '/'
	record, _ := r.Read()
	return len(record) + r.FieldsPerRecord
}

func compress(out *bytes.Buffer, word string) {
	w := gzip.NewWriter(out) // want "take w from a pool"
	defer w.Close()
	io.WriteString(w, word)
}

func Compressed(n int) []byte {
	var out bytes.Buffer
	if n == 5 {
		compress(&out, "five")
	}
	return out.Bytes()
}

func EachTurn(words []string) (n int) {
	for _, word := range words {
		var line bytes.Buffer // want "use one line for all turns"
		line.WriteString(word)
		n += bytes.Count(line.Bytes(), []byte("a"))
	}
	return n
}
