package routes

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, text string) Table {
	t.Helper()
	table, err := Read("dir/my api.txt", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestAFileAsUsersSaveItReadsAsACleanOne(t *testing.T) {
	const clean = "GET /users\nPUT /users/{id}\nGET /files/{path...}\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := read(t, clean)
	if want.Name != "my-api" || len(want.Routes) != 3 {
		t.Fatalf("got %+v", want)
	}
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		utf16,
		"# users\n\n  /users  # a list\nput\t/users/{id} // one\n\ufeffGET   /files/{path...}",
		"GET /users\nPUT /users/:id\nGET /files/*path\n",
	} {
		if got := read(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestAnErrorNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"GET":                            "t:3: \"GET\" is not a method and a path",
		"GET example.com/a":              "with no host",
		"GET /a/{id":                     "t:3: parsing",
		"GET /a/{id:[0-9]+}":             "as ServeMux takes it",
		"GET /a?b=1":                     "t:3: \"GET /a?b=1\" has an escape or a query",
		"CONNECT /a//b":                  "no request can match",
		"GET /\xff":                      "save the table as UTF-8",
		strings.Repeat("/a", 100):        "segments; shorten it",
		strings.Repeat("/a\n", 10_001):   "t:10003: over 10000 routes",
		strings.Repeat("#", maxFile+100): "t is over 4 MiB",
		"":                               "t has no route",
	} {
		if _, err := Read("t", strings.NewReader("# one\r\n\r\n"+text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestWhatServeMuxRefusesIsLeftOutAndListed(t *testing.T) {
	table := read(t, "GET /a/{x}\n\nGET /{y}/b\nGET /a/{z}\nGET /c\n")
	if want := []string{"line 3: GET /{y}/b", "line 4: GET /a/{z}"}; !slices.Equal(table.LeftOut, want) || len(table.Routes) != 2 {
		t.Errorf("got %+v", table)
	}
}

func TestTablesOfOneNameAreToldApart(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "api.txt")
	if err := os.WriteFile(file, []byte("GET /a"), 0o600); err != nil {
		t.Fatal(err)
	}
	if tables, err := ReadAll([]string{dir, file}); err != nil || len(tables) != 2 || tables[1].Name != "api-2" {
		t.Errorf("got %+v, %v", tables, err)
	}
}

// wantServeMuxToAgree holds the requests' routes and values against ServeMux's.
func wantServeMuxToAgree(t *testing.T, table []Route) {
	t.Helper()
	mux := http.NewServeMux()
	for _, r := range table {
		mux.HandleFunc(r.Pattern, func(http.ResponseWriter, *http.Request) {})
	}
	reached := map[int]bool{}
	for i, r := range Requests(table, 2*len(table)) {
		req, route := httptest.NewRequest(r.Method, r.Target, nil), table[r.Route]
		mux.ServeHTTP(httptest.NewRecorder(), req)
		var values []string
		for _, s := range route.Segments {
			if s.Kind != Literal {
				values = append(values, req.PathValue(s.Text))
			}
		}
		if req.Pattern != route.Pattern || !slices.Equal(values, route.Values(r.Path)) || i < len(table) && reached[r.Route] {
			t.Fatalf("request %d, %+v for %s, reached %q with %q", i, r, route.Pattern, req.Pattern, values)
		}
		reached[r.Route] = true
	}
}

func TestGeneratedTablesHaveTheirSizeAndEveryRouteIsReached(t *testing.T) {
	for _, n := range []int{1, 20, 3000} {
		if table := API(n).Routes; len(table) != n {
			t.Errorf("API(%d) has %d routes", n, len(table))
		} else {
			wantServeMuxToAgree(t, table)
		}
	}
}

func TestRequestsHaveNoShortCycle(t *testing.T) {
	runs := map[string]bool{}
	for run := range slices.Chunk(Requests(API(20).Routes, Many), 16) {
		var key []byte
		for _, r := range run {
			key = fmt.Append(key, r.Route, " ")
		}
		runs[string(key)] = true
	}
	if len(runs) != Many/16 {
		t.Errorf("only %d runs of 16 requests differ", len(runs))
	}
}

func TestNamedAlikeKeepsARoutesNamesApart(t *testing.T) {
	table := List("GET /a/{id}", "GET /a/{owner}/b/{id}")
	if got := NamedAlike(table)[1].Segments; got[1].Text != "id" || got[3].Text != "id_" || table[1].Segments[1].Text != "owner" {
		t.Errorf("got %+v from %+v", got, table[1].Segments)
	}
}

func FuzzEveryRouteThatIsReadIsReached(f *testing.F) {
	f.Add("GET /f/{rest...}\nGET /f/{a}/{b}\nGET /f/{a}/{b}/{c}\nHEAD /f/1\n/\n/static/\nPOST /café/{$}\nGET /v1/x:get")
	f.Add("/f/{a...}\n/f/{a}/\n/g/\n/g/{a}\n/g/{a}/")
	f.Fuzz(func(t *testing.T, text string) {
		if table, err := Read("t", strings.NewReader(text)); err == nil {
			wantServeMuxToAgree(t, table.Routes)
		}
	})
}
