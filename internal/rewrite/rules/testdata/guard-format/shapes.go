package fixture

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"
)

type name string

type deep struct{}

func (deep) String() string { return strconv.Itoa(runtime.Callers(0, make([]uintptr, 64))) }

func values(s string, n int, f float64) []any {
	return []any{s, n, int64(n), uint64(n), f, float32(f), n > 0, nil, name(s), errors.New(s), deep{}, []byte(s)}
}

func Assigned(s string, n int, f float64) []string {
	row := values(s, n, f)
	cells := make([]string, len(row))
	for i := range row {
		cells[i] = fmt.Sprint(row[i]) // want "skip fmt"
	}
	return cells
}

func labelled(key string, v any) string {
	return fmt.Sprintf("%s=%v", key, v) // want "skip fmt"
}

func Declared(s string, n int, f float64) (all []string) {
	for _, v := range values(s, n, f) {
		label := labelled(s, v)
		line := fmt.Sprintln(label, v) // want "skip fmt"
		all = append(all, line)
	}
	return all
}

func Two(s string, n int, f float64) (count int) {
	row := values(s, n, f)
	for i, left := range row {
		right := row[i/2]
		if len(fmt.Sprintf("%v<%v", left, right)) > 8 { // want "skip fmt"
			count++
		}
	}
	return count
}

func Fetched(s string, n int) (string, int) {
	next := func() any { n++; return values(s, n, 0)[n] }
	text := "<" + fmt.Sprint(next(), ">") // want "skip fmt"
	return text, n
}

func Written(s string, n int, f float64) string {
	var b strings.Builder
	var w io.Writer = &b
	for _, v := range values(s, n, f) {
		fmt.Fprintf(&b, "%v,", v)     // want "skip fmt"
		fmt.Fprintf(w, "%s:%v", s, v) // want "skip fmt"
		fmt.Fprint(w, v)              // the bytes for w would be a new allocation
	}
	return b.String()
}

func StoredOutOfRange(cells []string, s string, n int) {
	row := values(s, n, 0)
	next := func() any { n++; return row[n] }
	cells[1] = fmt.Sprint(row[n]) // want "skip fmt"
	cells[1] = fmt.Sprint(next()) // want "skip fmt"
}

func InElse(s string, n int) string {
	b, row := new(strings.Builder), values(s, n, 0)
	next := func() any { return row[n] }
	if v := row[1]; s == "" {
		s = "none"
	} else {
		s += fmt.Sprint(v) // want "skip fmt"
	}
	b.WriteString(fmt.Sprint(next())) // want "skip fmt"
	return s + b.String()
}
