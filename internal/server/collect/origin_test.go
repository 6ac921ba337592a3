package collect

import (
	"net/url"
	"reflect"
	"strings"
	"testing"
)

type labels = map[string]string

func names() map[string]Origin {
	return map[string]Origin{
		"shop":                              {"shop", labels{}, ""},
		" my.shop.alloc_space {} ":          {"my.shop", labels{}, ""},
		"shop.api{ a.b = c , d=, }":         {"shop.api", labels{"a.b": "c"}, ""},
		`shop{a="b"}`:                       {"shop", labels{"a": "b"}, ""},
		"shop{a=x,y,b=k=v,c={z}}":           {"shop", labels{"a": "x,y", "b": "k=v", "c": "{z}"}, ""},
		"{service_name=shop,instance=i}":    {"shop", labels{"instance": "i"}, "i"},
		"shop{version=1,service_version=2}": {"shop", labels{"version": "1", "service_version": "2"}, ""},
		"shop{service_git_ref=abc}":         {"shop", labels{"version": "abc"}, ""},

		"worker.cpu{service_name=shop}": {"shop", labels{"app_name": "worker"}, ""},
		"shop{service_name=shop}":       {"shop", labels{}, ""},

		"shop{__session_id__=7,otel.scope.name=go}": {"shop", labels{}, "7"},
	}
}

func TestNamesAreReadAsClientsWriteThem(t *testing.T) {
	for name, want := range names() {
		if got, err := parseName(name); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for _, name := range []string{"shop{", "shop{a}", "shop{=b}", "shop{a,b=c}", "shop{a=b}c"} {
		if got, err := parseName(name); err == nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

// Any origin that a name gives survives our own parameters.
func FuzzName(f *testing.F) {
	for name := range names() {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		want, err := originOf(url.Values{"name": {name}})
		if err != nil {
			if statusOf(err) != 400 {
				t.Fatalf("%v has the status %d", err, statusOf(err))
			}
			return
		}
		params, err := url.ParseQuery(want.params().Encode())
		must(t, err)
		if got, err := originOf(params); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v, want %+v", got, err, want)
		}
	})
}

func TestTargetsAreReadAsUsersTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		":6060":                            "localhost:6060 localhost:6060 http://localhost:6060/debug/pprof",
		"shop=host:1/debug/pprof/":         "shop host:1 http://host:1/debug/pprof",
		"shop{version=4}=https://host/in/": "shop host/in https://host/in/debug/pprof",
		"http://u:p=w@host:1?gc=1":         "host:1 host:1 http://u:p=w@host:1/debug/pprof?gc=1",
		"shop=[::1]:1/debug/pprof/profile": "shop [::1]:1 http://[::1]:1/debug/pprof",
	} {
		target, err := ParseTarget(text)
		if must(t, err); target.Service+" "+target.Instance+" "+target.index.String() != want {
			t.Errorf("%s: got %+v at %v", text, target.Origin, target.index)
		}
	}
	for _, text := range []string{"", "shop", "shop=", "ftp://host:1", "shop{a}=host:1", "http://u:secret/x@host", "http://u:1/secret@host", "u:secret%@host:1", "secret==@host:1"} {
		if _, err := ParseTarget(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
