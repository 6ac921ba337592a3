package fixture

import (
	"bufio"
	by "bytes"
	f "fmt"
	"io"
	"regexp"
	"strconv"
	str "strings"
	"unicode/utf8"
)

type name string
type raw []byte
type celsius float32
type flag bool

const sep = ", "
const pre name = "p"

func Twins(p, q []byte, s, t string, r rune) []any {
	return []any{
		str.IndexAny(string(p), t), str.LastIndexAny(string(p), t), str.ContainsAny(string(p), t), str.IndexRune(string(p), r), str.IndexRune(string(p), 0xfffd),
		str.EqualFold(string(p), string(q)), str.Count(string(p), string(q)), str.LastIndex(string(p), string(q)), utf8.RuneCountInString(string(p)),
		string(by.ToLower([]byte(s))), string(by.ToTitle([]byte(s))), string(by.Trim([]byte(s), t)), string(by.TrimSpace([]byte(s))),
		string(by.Replace([]byte(s), []byte(t), []byte("x"), 3)), string(by.TrimRight([]byte(s), t)), by.IndexAny([]byte(s), t), by.LastIndexAny([]byte(s), t),
	}
}

var re = regexp.MustCompile(`(a*)|\x{fffd}`)

func Re(s, t string) []any {
	return []any{string(re.ReplaceAll([]byte(s), []byte(t))), string(re.Find([]byte(s))), re.FindAllSubmatchIndex([]byte(s), -1)}
}

func Verbs(x float64, y float32, i8 int8, u uint32, r rune, s string, p []byte, up uintptr, i int64) []string {
	sum := [3]byte{byte(i8), 2, byte(u)}
	return []string{
		f.Sprintf("%v %e %.0f %.0g %G %.10E %.20g", x, x, x, x, x, x, x), f.Sprint(y, celsius(y), flag(x > 0), name(s), i8, up),
		f.Sprintf("%c%q%c%q%c%q", i8, i8, u, u, r, r), f.Sprintf("%x %x %x %x %o %b %q", s, raw(p), sum, i, i8, i, name(s)),
		f.Sprintf("%f %.3f %v", y, celsius(y), 1e6), f.Sprintln(pre, 'a', 1.0, s, u), f.Sprint(s, 1, 2, "x", i),
	}
}

type out struct {
	by.Buffer
	w *bufio.Writer
	n int
}

func (o *out) line(k name, v int) {
	f.Fprintf(o, "%s=%d\n", k, v)
	f.Fprintln(o.w, k, o.n)
	io.WriteString(o, string(k+pre)+sep)
	o.WriteString(string(k[0]))
}

func Embedded(k string, v int) (string, string) {
	var sb str.Builder
	o := &out{w: bufio.NewWriterSize(&sb, 4)}
	defer o.WriteString("," + k)
	o.line(name(k), v)
	return o.String(), sb.String()
}

func join[S ~string, N ~int](xs []S, ns []N) string {
	var parts []string
	for _, x := range xs {
		parts = append(parts, "<"+string(x)+">")
	}
	for _, n := range ns {
		parts = append(parts, strconv.Itoa(int(n)))
	}
	return str.Join(parts, sep)
}

func total[S ~string](xs []S) string {
	s := ""
outer:
	for i, x := range xs {
		switch {
		case x == "":
			continue outer
		case i > 3:
			break outer
		}
		s += string(x) + f.Sprint(i)
	}
	return s
}

func Generic(xs []string, ns []int) (string, string) { return join(xs, ns), total(xs) }

func Closure(xs []string) string {
	each := func(x string) string {
		b := new(str.Builder)
		if x != "" {
			_, _ = (f.Fprintf)((b), ("%q" + sep), (x))
		}
		for _, r := range x {
			(*b).WriteString(string(r))
		}
		return b.String()
	}
	parts := make([]string, len(xs))
	for i, x := range xs {
		parts[i] = each(x)
	}
	return str.Join(parts, "")
}

func Sums(sums []uint8, s string) (string, []byte) {
	var b by.Buffer
	var d []byte
	for _, x := range sums {
		sum := [2]byte{x, 1}
		f.Fprintf(&b, "%x:%x", sum, s)
		d = f.Appendf(d, "%x:%x", sum, x)
	}
	return b.String(), d
}

func Header(xs []string, p *string) string {
	if f.Sprint(struct{ s string }{xs[0]}.s) == "a" {
		return str.Join([]string{*p, ""}, "")[1:]
	}
	var b str.Builder
	if b.WriteString(string([]byte{xs[0][0]})); b.Len() > 0 {
		b.WriteString(f.Sprint(xs))
	}
	return b.String()
}
