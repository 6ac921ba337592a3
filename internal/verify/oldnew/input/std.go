package input

import (
	"go/types"
)

// A recipe makes a value of the standard library's. Its params are letters: s for a
// string, n for an int64, u for a uint8, and of an HTTP request m for its method, t for its
// target and k for a name in it.
type recipe struct {
	params, template, brief, support string
	failing                          bool
}

var (
	errorType = types.Universe.Lookup("error").Type()
	bytesType = types.NewSlice(types.Typ[types.Byte])
)

// stdResultTypes lists the interfaces of the standard library whose methods are called on results.
var stdResultTypes = []string{"net/http.Handler", "*net/http.ServeMux", "fmt.Stringer"}

const requestSupport = `// whetRequest makes a request that also has a header, and a path value, of a name.
func whetRequest(method, target, name, value, body string) *‹net/http›.Request {
	r := ‹net/http/httptest›.NewRequest(method, target, ‹strings›.NewReader(body))
	if name != "" {
		r.Header.Set(name, value)
		r.SetPathValue(name, value)
	}
	return r
}
`

const formSupport = `// whetForm makes a request that posts a form with one field.
func whetForm(target, name, value string) *‹net/http›.Request {
	r := ‹net/http/httptest›.NewRequest("POST", target, ‹strings›.NewReader(‹net/url›.Values{name: {value}}.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r
}
`

const brokenSupport = `// whetBrokenWriter fails to write anything.
type whetBrokenWriter struct{}

func (whetBrokenWriter) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	return 0, ‹io›.ErrClosedPipe
}
`

var (
	readers = []recipe{
		{params: "s", template: "‹strings›.NewReader($0)"},
		{params: "s", template: "‹testing/iotest›.OneByteReader(‹strings›.NewReader($0))"},
		{params: "s", template: "‹testing/iotest›.DataErrReader(‹strings›.NewReader($0))"},
		{params: "s", template: "‹io›.MultiReader(‹strings›.NewReader($0), ‹testing/iotest›.ErrReader(‹io›.ErrClosedPipe))"},
	}
	buffer  = recipe{template: "new(‹bytes›.Buffer)"}
	handler = []recipe{{params: "s", template: "‹net/http›.HandlerFunc(func(w ‹net/http›.ResponseWriter, r *‹net/http›.Request) { ‹fmt›.Fprint(w, $0, r.Method, r.URL) })"}}
	// A recorder guesses a missing Content-Type from the first write alone, unlike a server.
	recorder = []recipe{{
		template: `&‹net/http/httptest›.ResponseRecorder{Code: 200, HeaderMap: ‹net/http›.Header{"Content-Type": nil}, Body: new(‹bytes›.Buffer)}`,
		brief:    "‹net/http/httptest›.NewRecorder()",
	}}
)

// stdRecipes holds the recipes by type. The first of each is the simplest.
var stdRecipes = map[string][]recipe{
	"error":                     {{params: "s", template: "‹errors›.New($0)"}, {template: "‹io›.EOF"}, {template: `‹fmt›.Errorf("read: %w", ‹io›.EOF)`}},
	"io.Reader":                 readers,
	"io.ReadCloser":             {{params: "s", template: "‹io›.NopCloser(‹strings›.NewReader($0))"}},
	"io.ReaderAt":               readers[:1],
	"io.ReadSeeker":             readers[:1],
	"io.ByteReader":             readers[:1],
	"io.ByteScanner":            readers[:1],
	"io.RuneReader":             readers[:1],
	"io.RuneScanner":            readers[:1],
	"*strings.Reader":           readers[:1],
	"*bytes.Reader":             {{params: "s", template: "‹bytes›.NewReader([]byte($0))"}},
	"*bufio.Reader":             {{params: "s", template: "‹bufio›.NewReader(‹strings›.NewReader($0))"}},
	"*bufio.Scanner":            {{params: "s", template: "‹bufio›.NewScanner(‹strings›.NewReader($0))"}},
	"*encoding/csv.Reader":      {{params: "s", template: "‹encoding/csv›.NewReader(‹strings›.NewReader($0))"}},
	"*encoding/json.Decoder":    {{params: "s", template: "‹encoding/json›.NewDecoder(‹strings›.NewReader($0))"}},
	"*encoding/xml.Decoder":     {{params: "s", template: "‹encoding/xml›.NewDecoder(‹strings›.NewReader($0))"}},
	"io.Writer":                 {buffer, {template: "whetBrokenWriter{}", support: brokenSupport, failing: true}},
	"io.ByteWriter":             {buffer},
	"io.StringWriter":           {buffer},
	"io.ReadWriter":             {{params: "s", template: "‹bytes›.NewBufferString($0)"}},
	"*bytes.Buffer":             {buffer, {params: "s", template: "‹bytes›.NewBufferString($0)"}},
	"*strings.Builder":          {{template: "new(‹strings›.Builder)"}},
	"context.Context":           {{template: "‹context›.Background()"}},
	"time.Time":                 {{params: "n", template: "‹time›.Unix($0, 0).UTC()"}, {params: "nnu", template: `‹time›.Unix(1700000000+$0, $1).In(‹time›.FixedZone("", (int($2)%25-12)*3600))`}, {template: "‹time›.Time{}"}},
	"*time.Location":            {{template: "‹time›.UTC"}},
	"*math/big.Int":             {{params: "n", template: "‹math/big›.NewInt($0)"}, {params: "nu", template: "new(‹math/big›.Int).Lsh(‹math/big›.NewInt($0), uint($1))"}},
	"*math/big.Rat":             {{params: "nu", template: "‹math/big›.NewRat($0, 1+int64($1))"}},
	"*math/rand.Rand":           {{params: "n", template: "‹math/rand›.New(‹math/rand›.NewSource($0))"}},
	"complex128":                {{params: "nn", template: "complex(float64($0)/4, float64($1)/4)"}},
	"net/netip.Addr":            {{params: "uu", template: "‹net/netip›.AddrFrom4([4]byte{$0, 0, 0, $1})"}, {params: "uu", template: "‹net/netip›.AddrFrom16([16]byte{0: $0, 15: $1})"}},
	"*regexp.Regexp":            {{params: "s", template: "‹regexp›.MustCompile($0)"}},
	"*log.Logger":               {{template: `‹log›.New(‹io›.Discard, "", 0)`}},
	"*log/slog.Logger":          {{template: "‹log/slog›.New(‹log/slog›.DiscardHandler)"}},
	"hash.Hash":                 {{template: "‹hash/fnv›.New64a()"}},
	"encoding/binary.ByteOrder": {{template: "‹encoding/binary›.BigEndian"}, {template: "‹encoding/binary›.LittleEndian"}},
	"*net/url.URL":              {{params: "t", template: `‹net/http/httptest›.NewRequest("GET", $0, nil).URL`}},
	"*net/http.Request":         {{params: "mt", template: "‹net/http/httptest›.NewRequest($0, $1, nil)"}, {params: "mtkss", template: "whetRequest($0, $1, $2, $3, $4)", support: requestSupport}, {params: "tks", template: "whetForm($0, $1, $2)", support: formSupport}},
	"net/http.ResponseWriter":   recorder,
	"net/http.Handler":          handler,
	"net/http.HandlerFunc":      handler,
}

// stdMakers returns the makers of a type that has recipes, or of an empty interface.
func (c *Catalog) stdMakers(s *shape) (ops []*Op) {
	if s.isEmptyInterface() {
		return c.anyMakers(s)
	}
	text := types.Typ[types.String]
	letters := map[rune]*shape{
		's': c.shapeOf(text),
		'n': c.shapeOf(types.Typ[types.Int64]),
		'u': c.shapeOf(types.Typ[types.Uint8]),
		'm': {kind: textKind, typ: text, name: "string", format: httpMethod},
		't': {kind: textKind, typ: text, name: "string", format: httpTarget},
		'k': {kind: textKind, typ: text, name: "string", format: requestKey},
	}
	for _, r := range stdRecipes[s.typ.String()] {
		op := Op{template: r.template, brief: r.brief, support: r.support, Failing: r.failing, results: []types.Type{s.typ}}
		for _, letter := range r.params {
			op.params = append(op.params, param{shape: letters[letter]})
		}
		ops = append(ops, c.add(op))
	}
	return ops
}

// anyMakers returns the makers of an empty interface: what JSON decodes to, and other common types.
func (c *Catalog) anyMakers(s *shape) (ops []*Op) {
	text := types.Typ[types.String]
	for _, t := range []types.Type{
		types.Typ[types.Int], text, types.Typ[types.Float64], types.Typ[types.Bool],
		types.Typ[types.Int64], types.Typ[types.Uint8], types.Typ[types.Uint64], types.Typ[types.Float32],
		bytesType, types.NewSlice(text), types.NewSlice(s.typ), types.NewMap(text, s.typ), errorType,
	} {
		ops = append(ops, c.box(s, c.shapeOf(t)))
	}
	// Code that knows of times may treat them apart, and a dynamic type may have one for a field.
	if pkg := imported(c.pkg.Types, "time"); pkg != nil {
		ops = append(ops, c.box(s, c.shapeOf(pkg.Scope().Lookup("Time").Type())))
	}
	return ops
}

func imported(by *types.Package, path string) *types.Package {
	for _, pkg := range by.Imports() {
		if pkg.Path() == path {
			return pkg
		}
	}
	return nil
}
