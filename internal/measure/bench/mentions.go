package bench

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// A closeness says how closely some strings name a file.
type closeness int

const (
	unmentioned closeness = iota
	byFolder              // "corpus" or "corpus/*"
	byPattern             // "*.json", "in%d.txt", or the name less its extension
	byName
)

// mentions holds the strings of some code, read as paths.
type mentions struct {
	elements map[string]bool // all of each path's
	ends     map[string]bool // the last of each, not counting a pattern
	patterns map[string]bool // for [path.Match]
}

var (
	formatVerb = lazy.Regexp(`%[-+#0-9.]*[a-z]`)
	// A pattern with no word in it, such as "%s", says nothing of a file.
	patternWord = lazy.Regexp(`[[:alnum:]]{2}`)
)

func newMentions(texts []string) mentions {
	m := mentions{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, text := range texts {
		text = path.Clean(filepath.ToSlash(text))
		for element := range strings.SplitSeq(text, "/") {
			m.elements[element] = true
		}
		end := formatVerb().ReplaceAllString(path.Base(text), "*")
		if strings.Contains(end, "*") {
			if patternWord().MatchString(end) {
				m.patterns[end] = true
			}
			end = path.Base(path.Dir(text))
		}
		if end != "." && end != ".." {
			m.ends[end] = true
		}
	}
	return m
}

// name says how closely they name the file at a path, given as its elements.
func (m mentions) name(elements []string) closeness {
	name := elements[len(elements)-1]
	switch {
	case m.ends[name]:
		return byName
	case m.ends[strings.TrimSuffix(name, path.Ext(name))], m.matches(name):
		return byPattern
	case len(m.folders(elements)) > 0:
		return byFolder
	}
	return unmentioned
}

// folders returns those on a file's path that they name.
func (m mentions) folders(elements []string) []string {
	return slices.DeleteFunc(slices.Clone(elements[:len(elements)-1]), func(folder string) bool { return !m.ends[folder] })
}

func (m mentions) matches(name string) bool {
	for pattern := range m.patterns {
		if matched, _ := path.Match(pattern, name); matched { // a malformed one matches nothing
			return true
		}
	}
	return false
}

// stringsIn returns the string literals of some files that could be paths. Import
// paths are not among them.
func stringsIn(files []string) (texts []string) {
	for _, file := range files {
		if filepath.Ext(file) != ".go" {
			continue
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		ast.Inspect(syntax, func(node ast.Node) bool {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				if text, _ := strconv.Unquote(literal.Value); text != "" && !strings.Contains(text, "\n") {
					texts = append(texts, text)
				}
			}
			_, isImport := node.(*ast.ImportSpec)
			return !isImport
		})
	}
	return texts
}

// argumentValues returns what follows the = of each flag, and other arguments whole.
func argumentValues(args []string) (values []string) {
	for _, arg := range args {
		values = append(values, arg[strings.IndexByte(arg, '=')+1:])
	}
	return values
}
