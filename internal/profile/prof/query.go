package prof

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/symbol"
)

// A Query chooses what a [View] shows. Its zero value shows all of the default type.
type Query struct {
	Sample    string // a type's name
	By        string // ByFunction, ByLine, ByFile, ByPackage or ByLabel
	Normalize string // NormalizeWindow, NormalizeNone or NormalizeTotal

	// Patterns for a frame's function, file or binary; see [NewPattern].
	Focus, Ignore, Hide, Show, ShowFrom string

	// Conditions on labels, as pprof's -tagfocus has them. A sample must meet
	// every one of Labels, and none of IgnoreLabels.
	Labels, IgnoreLabels []string
}

// What a row of [View.Top] stands for.
const (
	ByFunction = "function"
	ByLine     = "line"
	ByFile     = "file"
	ByPackage  = "package"
	ByLabel    = "label" // key=value, with the cost of the samples that have it
)

// How a base is scaled before it is compared. By default it is NormalizeWindow
// where both sides are windows (see [Profile.AsWindow]), and else NormalizeNone.
const (
	NormalizeWindow = "window" // to the same length of time
	NormalizeNone   = "none"
	NormalizeTotal  = "total" // to the same sum, so that shares compare
)

// A Param is a field of a Query, as a flag and in a URL. Either Value or Values is set.
type Param struct {
	Name, Usage string
	Value       *string
	Values      *[]string
}

// Params lists the fields of q.
func (q *Query) Params() []Param {
	return []Param{
		{Name: "sample", Value: &q.Sample, Usage: "the sample `type`, such as cpu, alloc_space or inuse_space"},
		{Name: "by", Value: &q.By, Usage: "the `unit` of a row: function, line, file, package or label"},
		{Name: "normalize", Value: &q.Normalize, Usage: "scale the base to the same `measure`: window, total or none (default: window for running programs and servers, none for files)"},
		{Name: "focus", Value: &q.Focus, Usage: "keep only stacks with a frame that matches `regexp`"},
		{Name: "ignore", Value: &q.Ignore, Usage: "drop stacks with a frame that matches `regexp`"},
		{Name: "hide", Value: &q.Hide, Usage: "take frames that match `regexp` out of the stacks"},
		{Name: "show", Value: &q.Show, Usage: "leave only frames that match `regexp` in the stacks"},
		{Name: "show-from", Value: &q.ShowFrom, Usage: "start stacks at the outermost frame that matches `regexp`"},
		{Name: "label", Values: &q.Labels, Usage: "keep only samples with this label: `key=regexp`, key==value, or a range such as bytes=1kb:4kb"},
		{Name: "ignore-label", Values: &q.IgnoreLabels, Usage: "drop samples with this label: `key=regexp`, key==value, or a range"},
	}
}

// ParseQuery reads the parameters of a URL, and passes over others. [NewView] checks them.
func ParseQuery(values url.Values) (q Query) {
	for _, param := range q.Params() {
		if param.Value != nil {
			*param.Value = values.Get(param.Name)
		} else {
			*param.Values = values[param.Name]
		}
	}
	return q
}

// Values is the inverse of [ParseQuery].
func (q *Query) Values() url.Values {
	values := url.Values{}
	for _, param := range q.Params() {
		switch {
		case param.Value != nil && *param.Value != "":
			values.Set(param.Name, *param.Value)
		case param.Values != nil && len(*param.Values) > 0:
			values[param.Name] = *param.Values
		}
	}
	return values
}

// A Pattern matches names.
type Pattern struct{ re *regexp.Regexp }

var pointerReceiver = lazy.Regexp(`(^|[^\\])\(\*([^()]*)\)`)

// NewPattern takes a regular expression, or a name as reports print it: so
// main.(*T).Get needs no escaping, and F[...] matches F[go.shape.int].
func NewPattern(text string) (*Pattern, error) {
	const anyTypes = `\[.*\]`
	literal := strings.ReplaceAll(regexp.QuoteMeta(text), regexp.QuoteMeta(symbol.Elided), anyTypes)
	expr := strings.ReplaceAll(text, symbol.Elided, anyTypes)
	expr = pointerReceiver().ReplaceAllString(expr, `$1\(\*$2\)`)
	if _, err := regexp.Compile(expr); err != nil {
		return nil, fmt.Errorf("%q is not a regular expression: %w", text, err)
	}
	re, err := regexp.Compile(literal + "|(?:" + expr + ")")
	if err != nil {
		return nil, fmt.Errorf("%q is not a regular expression: %w", text, err)
	}
	return &Pattern{re}, nil
}

// Match reports whether the pattern occurs in name.
func (p *Pattern) Match(name string) bool {
	if p.re.MatchString(name) {
		return true
	}
	shown := symbol.Unescape(name) // as reports have it
	return shown != name && p.re.MatchString(shown)
}
