package routes

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a table.
const (
	MaxRoutes   = 10_000
	maxSegments = 64
	maxPattern  = 1000 // bytes
	maxFile     = 4 << 20
)

// ReadAll reads files, and the .txt files of folders. No two tables get one name.
func ReadAll(paths []string) (tables []Table, err error) {
	for _, path := range paths {
		files, err := tableFiles(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			t, err := readFile(file)
			if err != nil {
				return nil, err
			}
			for stem, n := t.Name, 2; slices.ContainsFunc(tables, func(other Table) bool { return other.Name == t.Name }); n++ {
				t.Name = fmt.Sprintf("%s-%d", stem, n)
			}
			tables = append(tables, t)
		}
	}
	return tables, nil
}

func tableFiles(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, e := range entries {
		if !e.IsDir() && strings.EqualFold(filepath.Ext(e.Name()), ".txt") {
			files = append(files, filepath.Join(path, e.Name()))
		}
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s has no .txt file; name the table's file itself", path)
	}
	return files, err
}

func readFile(name string) (Table, error) {
	f, err := os.Open(name)
	if err != nil {
		return Table{}, err
	}
	defer f.Close()
	return Read(name, f)
}

// Read reads a "METHOD /path" from each line of a file. A route that ServeMux
// refuses because of an earlier one is left out, as is a catch-all to which the
// others leave no value, and so no router gets it.
func Read(name string, r io.Reader) (Table, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, xunicode.BOMOverride(transform.Nop)), maxFile+1))
	if err != nil {
		return Table{}, fmt.Errorf("read %s: %w", name, err)
	}
	if len(data) > maxFile {
		return Table{}, fmt.Errorf("%s is over %d MiB; give a smaller table", name, maxFile>>20)
	}
	lines, err := parseLines(name, string(data))
	if err != nil {
		return Table{}, err
	}
	return newTable(tableName(name), lines), nil
}

func newTable(name string, lines []line) Table {
	t, mux := Table{Name: name}, http.NewServeMux()
	accepted := make([]bool, len(lines))
	for i, l := range lines {
		accepted[i] = register(mux, l.pattern) == nil
	}
	for i, l := range lines {
		if r := New(l.pattern); accepted[i] && (!r.HasRest() || r.reachRest(mux)) {
			t.Routes = append(t.Routes, r)
		} else {
			t.LeftOut = append(t.LeftOut, fmt.Sprintf("line %d: %s", l.number, l.pattern))
		}
	}
	return t
}

type line struct {
	number  int
	pattern string
}

func parseLines(name, text string) (lines []line, err error) {
	for i, text := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		fields := strings.Fields(strings.TrimPrefix(text, "\ufeff")) // files that were joined keep their marks
		if comment := slices.IndexFunc(fields, isComment); comment >= 0 {
			fields = fields[:comment]
		}
		if len(fields) == 0 {
			continue
		}
		pattern, err := parsePattern(fields)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		if lines = append(lines, line{i + 1, pattern}); len(lines) > MaxRoutes {
			return nil, fmt.Errorf("%s:%d: over %d routes; give a smaller table", name, i+1, MaxRoutes)
		}
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("%s has no route; write one a line, like GET /users/{id}", name)
	}
	return lines, nil
}

func isComment(field string) bool { return field[0] == '#' || field == "//" }

func parsePattern(fields []string) (string, error) {
	if strings.HasPrefix(fields[0], "/") {
		fields = append([]string{http.MethodGet}, fields...)
	}
	switch text := strings.Join(fields, " "); {
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return "", errors.New("this is not text; save the table as UTF-8")
	case len(text) > maxPattern || strings.Count(text, "/") > maxSegments:
		return "", fmt.Errorf("the route is over %d bytes or %d segments; shorten it", maxPattern, maxSegments)
	case len(fields) != 2 || !strings.HasPrefix(fields[1], "/"):
		return "", fmt.Errorf("%q is not a method and a path; write it like GET /users/{id}, with no host", text)
	case strings.ContainsAny(fields[1], "%?"):
		return "", fmt.Errorf("%q has an escape or a query; write just the path, unescaped", text)
	case path.Clean(fields[1]+"x") != fields[1]+"x" || slices.Contains([]string{".", ".."}, path.Base(fields[1])):
		return "", fmt.Errorf("%q has an empty, . or .. segment, which no request can match; remove that", text)
	}
	pattern := strings.ToUpper(fields[0]) + " " + muxPath(fields[1])
	if err := register(http.NewServeMux(), pattern); err != nil {
		return "", fmt.Errorf("%w; write it as ServeMux takes it, like GET /users/{id}/{path...}", err)
	}
	return pattern, nil
}

// muxPath turns :name and *name into wildcards, which as literals would make the
// table static. It names the catch-all that a final slash stands for.
func muxPath(path string) string {
	segments := strings.Split(path, "/")
	for i, s := range segments {
		switch {
		case s == "*", s == "" && i == len(segments)-1:
			segments[i] = "{rest_...}"
		case strings.HasPrefix(s, ":"):
			segments[i] = "{" + s[1:] + "}"
		case strings.HasPrefix(s, "*"):
			segments[i] = "{" + s[1:] + "...}"
		}
	}
	return strings.Join(segments, "/")
}

func register(mux *http.ServeMux, pattern string) (err error) {
	defer func() {
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("%v", refusal)
		}
	}()
	mux.Handle(pattern, http.NotFoundHandler())
	return nil
}

// reachRest finds a depth for a catch-all's value at which no narrower route takes
// it: two segments or more if it can, and otherwise one.
func (r *Route) reachRest(mux *http.ServeMux) bool {
	for i := range maxSegments + 1 {
		r.RestDepth = (i+1)%(maxSegments+1) + 1
		path := r.appendPath(nil, func(Segment) string { return "%" }) // which no literal is
		if _, pattern := mux.Handler(&http.Request{Method: r.Method, URL: &url.URL{Path: string(path)}}); pattern == r.Pattern {
			return true
		}
	}
	return false
}

func tableName(file string) string {
	stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if name := strings.Trim(regexp.MustCompile(`[^\pL\pN.]+`).ReplaceAllString(stem, "-"), "-"); name != "" {
		return name
	}
	return "table"
}
