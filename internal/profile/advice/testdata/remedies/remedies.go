// Package remedies has a comment on each line that a test asks about. It gives a symptom,
// and then the start of the remedy or "-" for none. After "cuts" or "spares" it gives a
// rule, and a symptom that the rule's site does or does not cut.
package remedies

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

type item struct {
	name string
	pad  [40]int
}

type posError struct{ at *item }

func (*posError) Error() string { return "bad" }

func Names(items []item) (all, some, runes []string) {
	var names []string
	for _, it := range items {
		names = append(names, it.name) // symptom growing: make names with a capacity of len(items); leave it nil
	}
	var long []string
	for _, it := range items {
		if len(it.name) > 9 {
			long = append(long, it.name) // symptom growing: -
		}
	}
	for _, it := range items {
		runes = append([]string{it.name}, runes...) // symptom growing: add to the end of runes
	}
	return names, long, runes
}

type log struct{ entries, queue []int }

func (l *log) add(n int) {
	l.entries = append(l.entries, n) // symptom growing: l.entries gets long
	l.queue = append(l.queue, n)     // symptom growing: -
	l.queue = l.queue[1:]
}

func Index(items []item, given map[string]int) map[string]int {
	index := map[string]int{}
	for i, it := range items {
		index[it.name] = i // symptom map-growing: make index with a size of len(items)
		given[it.name] = i // symptom map-growing: -
	}
	return index
}

func Rows(n int) (rows [][]int, sum int) {
	for range n {
		row := make([]int, n) // symptom allocating: -
		rows = append(rows, row)
		scratch := make([]int, n) // symptom allocating: keep scratch across the loop's turns
		sum += scratch[0]
	}
	return rows, sum
}

func Tables(key string, n int) int {
	fixed := map[string]int{"a": 1}   // symptom map-writing: build fixed once
	varied := map[string]int{"a": n}  // symptom map-writing: -
	changed := map[string]int{"a": 1} // symptom map-writing: -
	changed[key]++
	return fixed[key] + varied[key] + changed["a"]
}

var last *item

func Check(items []item) error {
	first := items[0]  // symptom allocating: only a failure needs the address of first
	second := items[1] // symptom allocating: -
	if first.name == "" {
		return &posError{&first}
	}
	if second.name != "" {
		last = &second
	}
	return nil
}

func Join(parts []string, b *strings.Builder) (text, seen string) {
	for _, part := range parts {
		text += part // symptom concatenating: build text in a strings.Builder
		seen += part // symptom concatenating: -
		if seen == "stop" {
			break
		}
		b.WriteString(part + ",") // symptom concatenating: write the parts to b
	}
	return text + "!", seen // symptom concatenating: -
}

var escapes = map[byte]string{'<': "&lt;"}

func Lookup(m map[string]int, key string) int {
	if _, ok := m[key]; ok { // symptom map-reading: -
		return m[key] // symptom map-reading: keep the value from the first lookup
	}
	return len(escapes[key[0]]) // symptom map-reading: make escapes an array
}

type lexer struct{ tokens, out chan int }

func (l *lexer) next() int {
	l.tokens <- 1 // symptom signalling: if one goroutine has both ends of l.tokens
	l.out <- 1    // symptom signalling: -
	select {
	case token := <-l.tokens:
		return token
	default:
		return <-l.out
	}
}

func Calls(s string, x float64, ns []int, f *os.File) error {
	_ = fmt.Sprintf("%s-%d", s, len(s)) // symptom Sprintf: build the text with +
	_ = fmt.Sprintf("%6.2f", x)         // symptom Sprintf: -
	_ = regexp.MustCompile("a+")        // symptom loading MustCompile: compile the pattern once
	_ = regexp.MustCompile(s)           // symptom loading MustCompile: the pattern varies
	sort.Slice(ns, nil)                 // symptom Slice: sort with slices.SortFunc
	f.WriteString(s)                    // symptom syscalling WriteString: -
	var b strings.Builder
	for _, r := range s {
		f.WriteString(s)   // symptom syscalling WriteString: write to f through a bufio.Writer
		b.WriteRune(r)     // symptom WriteRune: write each run of s
		b.WriteRune(r + 1) // symptom WriteRune: -
		b.WriteString(s)   // symptom buffering WriteString: call b.Grow before the loop
	}
	f.Close() // symptom syscalling Close: -
	if s == "" {
		return errors.New(s) // symptom New: -
	}
	return errors.New("fixed") // symptom New: make the error once
}

func Labels(items []item) (label string) {
	for _, it := range items { // cuts range-index copying
		label = it.name + label // spares range-index concatenating
	}
	return label
}

func Suffixed(parts []string) int {
	first, second := []string{}, []string{}
	for _, part := range parts {
		first = append(first, part+"!") // cuts slice-capacity growing
	}
	for _, part := range parts {
		second = append(second, part+"!") // spares slice-capacity concatenating
	}
	return len(first) + len(second)
}

func Pair(a, b string) string {
	var out bytes.Buffer
	out.WriteString(a + b)                // cuts split-write concatenating
	out.WriteString(b + a)                // spares split-write buffering WriteString
	out.WriteString(strconv.Itoa(len(a))) // spares strconv-append WriteString
	out.WriteString(strconv.Itoa(len(b))) // cuts strconv-append Itoa
	return out.String()
}

type walker struct{ depth, limit int }

func (w walker) Same() any {
	return w // symptom boxing: give walker pointer receivers
}

func (w walker) Deeper() any {
	w.depth++
	return w // symptom boxing: -
}

type route struct{ hosts, paths, pending []string }

func (r *route) add(s string) {
	r.hosts = append(r.hosts, s)     // spares field-growth growing 16
	r.paths = append(r.paths, s)     // cuts field-growth growing 40
	r.pending = append(r.pending, s) // cuts field-growth growing 16
	r.pending = r.pending[1:]
}

func Sets(keys []string) (few, many map[string]bool) {
	small := map[string]bool{}
	for _, key := range keys {
		small[key] = true // spares map-size map-writing
	}
	large := map[string]bool{}
	for _, key := range keys {
		large[key] = true // cuts map-size map-growing
	}
	return small, large
}

func Matches(re *regexp.Regexp, a, b string) bool {
	if re.Match([]byte(a)) { // spares drop-conversion Match
		return true
	}
	return re.Match([]byte(b)) // cuts drop-conversion converting
}

func Scratch(n int, ns []int) (string, string) {
	short := make([]int, n) // cuts stack-slice allocating 100
	kept := make([]int, n)  // spares stack-slice allocating 100 outlives
	var word []rune
	var text []rune
	for _, n := range ns {
		word = append(word, rune(n+short[0])) // cuts stack-slice growing 100
		text = append(text, rune(n+kept[0]))  // spares stack-slice growing 400
	}
	return string(word), string(text)
}

var compile = regexp.Compile

func newCache(load func(string) (*regexp.Regexp, error)) {}

func MoreCalls(s string, items []item) {
	var n int
	fmt.Sscanf(s, "%d", &n)        // symptom Sscanf: cut the text
	fmt.Sscanf(s, "%v", &items[0]) // symptom Sscanf: -
	compile(s)                     // symptom loading Compile: the pattern varies
	newCache(func(key string) (*regexp.Regexp, error) {
		return regexp.Compile(key) // symptom loading Compile: -
	})
	var b strings.Builder
	for _, it := range items {
		b.WriteString(it.name) // symptom buffering WriteString: -
	}
	panic(errors.New("fixed")) // symptom New: -
}

func Without(ns, other []int) []int {
	ns = append(ns[:1], ns[2:]...) // symptom copying: -
	for i := len(ns) - 1; i > 0; i-- {
		ns = append(ns[:i], ns[i+1:]...)  // symptom copying: each removal moves all the rest of ns
		ns = append(ns[:i], other[i:]...) // symptom copying: -
	}
	return ns
}

func Pascal(n int) int {
	previous := []int{1}
	for i := range n {
		row := make([]int, i+2) // symptom allocating: -
		for j, x := range previous {
			row[j], row[j+1] = row[j]+x, x
		}
		previous = row
	}
	return previous[n/2]
}
