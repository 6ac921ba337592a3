package web

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
)

// subjectOf has one sample of the given cost, in which main.main calls a function in a file.
func subjectOf(t *testing.T, name, function, file string, cost int64) *inspect.Subject {
	t.Helper()
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"}}}
	for i, name := range []string{function, "main.main"} {
		fn := &profile.Function{ID: uint64(i + 1), Name: name, Filename: file}
		p.Function = append(p.Function, fn)
		p.Location = append(p.Location, &profile.Location{ID: fn.ID, Line: []profile.Line{{Function: fn, Line: 1}}})
	}
	p.Sample = []*profile.Sample{{Location: p.Location, Value: []int64{1, cost}}}
	var data bytes.Buffer
	if err := p.Write(&data); err != nil {
		t.Fatal(err)
	}
	parsed, err := prof.Parse(data.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return inspect.NewSubject(name, parsed, nil, nil)
}

func get(h http.Handler, target string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, target, nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestAPIAnswersForTheSubjectAndQuery(t *testing.T) {
	h := Subjects{subjectOf(t, "one", "main.a", "", 10), subjectOf(t, "two", "main.b", "", 20)}.Handler()
	for _, c := range []struct {
		target string
		status int
		want   string
	}{
		{"subjects", 200, `["one","two"]`},
		{"top", 200, `{"name":"main.a","self":10,"total":10}`},
		{"top?subject=two&sample=samples", 200, `{"name":"main.b","self":1,"total":1}`},
		{"top?ignore=main.a", 200, `"functions":[]`},
		{"summary?hide=zzz", 200, `"query":{"hide":["zzz"]}`},
		{"folded?subject=two", 200, "main.main;main.b 20\n"},
		{"callers?function=main.a", 200, `"callers":[{"name":"main.main","total":10}]`},
		{"callers?function=main.b", 404, `no function named "main.b"`},
		{"top?subject=three", 404, `no profile named "three"`},
		{"top?sample=heat", 400, `no type "heat"`},
		{"tree?focus=(", 400, "not a regular expression"},
		{"tree?focus=%zz", 400, "malformed"},
		{"disasm?function=main.a", 404, "binar"},
	} {
		if w := get(h, "/api/v1/"+c.target); w.Code != c.status || !strings.Contains(w.Body.String(), c.want) {
			t.Errorf("%s: got %d %s, want %d with %s", c.target, w.Code, w.Body, c.status, c.want)
		}
	}
}

func TestPprofReplyIsAProfile(t *testing.T) {
	p, err := profile.Parse(get(Subjects{subjectOf(t, "one", "main.a", "", 10)}.Handler(), "/api/v1/pprof").Body)
	if err != nil || len(p.Sample) != 1 || p.Sample[0].Value[1] != 10 {
		t.Fatalf("got %v, %v", p, err)
	}
}

func TestSourceIsNotReadFromWhereAProfilePoints(t *testing.T) {
	path := filepath.Join(t.TempDir(), "private.go")
	if err := os.WriteFile(path, []byte("package main; func a() { /* classified */ }\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	w := get(Subjects{subjectOf(t, "one", "main.a", path, 10)}.Handler(), "/api/v1/source?function=main.a")
	if body := w.Body.String(); strings.Contains(body, "classified") || !strings.Contains(body, "not found") {
		t.Errorf("got %s", body)
	}
}

func TestOnlyLocalPagesAreAnswered(t *testing.T) {
	h := LocalOnly(Subjects{subjectOf(t, "one", "main.a", "", 10)}.Handler())
	for _, c := range []struct {
		host    string
		headers []string
		status  int
	}{
		{"localhost:8080", nil, 200},
		{"127.0.0.1:9", []string{"Origin", "http://127.0.0.1:9"}, 200},
		{"[::1]:8080", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, 200},
		{"example.com", nil, 403},
		{"localhost.example.com:8080", nil, 403},
		{"localhost:8080", []string{"Origin", "http://example.com"}, 403},
		{"localhost:8080", []string{"Origin", "http://localhost:8081"}, 403},
		{"localhost:8080", []string{"Origin", "null"}, 403},
		{"localhost:8080", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "script"}, 403},
	} {
		if w := get(h, "http://"+c.host+"/api/v1/top", c.headers...); w.Code != c.status {
			t.Errorf("%s %v: got %d, want %d", c.host, c.headers, w.Code, c.status)
		}
	}
}

func TestRepliesCarryAPolicy(t *testing.T) {
	h := Subjects{subjectOf(t, "one", "main.a", "", 10)}.Handler()
	for _, target := range []string{"/", "/api/v1/svg", "/api/v1/top?sample=<b>"} {
		if policy := get(h, target).Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe-inline") {
			t.Errorf("%s has the policy %q", target, policy)
		}
	}
}

func TestGraphvizIsUnpackedForAClientThatCannot(t *testing.T) {
	h := newMux(viewApp, nil)
	if plain := get(h, "/viz.js").Body.String(); plain != unpack(t, get(h, "/viz.js", "Accept-Encoding", "gzip").Body.Bytes()) {
		t.Errorf("the script differs: %.50q", plain)
	}
}

func TestSavedPageHoldsEverySampleTypeAndNamesStayText(t *testing.T) {
	const name = "main.</script><!--<script>"
	var html strings.Builder
	if err := (Subjects{subjectOf(t, name, name, "", 10)}).Save(t.Context(), &html, prof.Query{}); err != nil {
		t.Fatal(err)
	}
	if scripts := strings.Count(html.String(), "</script"); scripts != 2 || strings.Contains(html.String(), "<!--") {
		t.Fatalf("the page has %d scripts, or a comment", scripts)
	}
	var page savedPage
	if err := json.Unmarshal([]byte(regexp.MustCompile(`id="saved">([^<]*)`).FindStringSubmatch(html.String())[1]), &page); err != nil {
		t.Fatal(err)
	}
	if len(page.Views) != 2 || page.Views[0].Default || !page.Views[1].Default {
		t.Fatalf("want samples, and cpu as the default; got %d views", len(page.Views))
	}
	if got := unpack(t, page.Views[1].Replies["source "+name].Body); !strings.Contains(got, `"self":10`) {
		t.Errorf("the source is %s", got)
	}
}

func unpack(t *testing.T, packed []byte) string {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEveryLabelKeyIsOfferedWithAnExactFilter(t *testing.T) {
	var labels []prof.LabelCost
	for i := range 2 * maxLabels {
		labels = append(labels, prof.LabelCost{Key: "request", Value: strconv.Itoa(i)})
	}
	offered := offeredLabels(append(labels, prof.LabelCost{Key: "route", Value: "/fib"}))
	if last := offered[len(offered)-1]; len(offered) > maxLabels || last.Filter != "route==/fib" {
		t.Errorf("%d are offered, the last as %q", len(offered), last.Filter)
	}
}

func TestTheSummaryNamesTheRuleForScalingEvenWhereItHasNoEffect(t *testing.T) {
	file := subjectOf(t, "one", "main.a", "", 10).Head
	for _, c := range []struct {
		profile     *prof.Profile
		query, want string
	}{
		{file, "", prof.NormalizeNone},
		{file, "normalize=window", prof.NormalizeWindow},
		{file.AsWindow(), "", prof.NormalizeWindow},
		{file.AsWindow(), "normalize=none", prof.NormalizeNone},
	} {
		h := Subjects{inspect.NewSubject("one", c.profile, c.profile, nil)}.Handler()
		var got summary
		if err := json.Unmarshal(get(h, "/api/v1/summary?"+c.query).Body.Bytes(), &got); err != nil || got.Normalize != c.want {
			t.Errorf("with %q the rule is %q, want %q; %v", c.query, got.Normalize, c.want, err)
		}
	}
}
