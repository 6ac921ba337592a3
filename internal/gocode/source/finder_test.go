package source

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/whet/whet/internal/gocode/symbol"
)

// machine writes a module, a GOROOT, a module cache and what lies outside them.
func machine(t *testing.T) (dir string, finder *Finder) {
	dir = t.TempDir()
	for name, content := range map[string]string{
		"shop/go.mod":                                "module example.com/shop\n",
		"shop/.env":                                  "KEY=secret",
		"shop/server.key":                            "secret",
		"shop/decode.go":                             "package shop\nfunc Decode() {}",
		"shop/log/log.go":                            "package log\nfunc Print() {}",
		"shop/cmd/a/main.go":                         "package main\nfunc main() {}",
		"shop/cmd/b/main.go":                         "package main\nfunc main() {}",
		"shop/tools/go.mod":                          "module example.org/tools\n",
		"shop/tools/gen.go":                          "package tools\nfunc Gen() {}",
		"shop/vendor/example.org/zip/zip.go":         "package zip\nfunc Open() {}",
		"loose/parser/lex.go":                        "package parser\nfunc Lex() {}",
		"goroot/src/log/log.go":                      "package log\nfunc Print() {}",
		"goroot/src/cmd/internal/src/pos.go":         "package src",
		"cache/example.org/!big/lib@v1.2.0/parse.go": "package lib",
		"outside/secret.go":                          "package secret",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	return dir, NewFinder(Roots{[]string{in("shop"), in("loose")}, in("goroot"), in("cache")})
}

func TestFindsSourceThatWasBuiltElsewhere(t *testing.T) {
	dir, finder := machine(t)
	for _, c := range []struct{ function, file, want string }{
		{"example.com/shop.Decode", dir + "/shop/decode.go", "shop/decode.go"},
		{"example.com/shop.Decode", `C:\build\decode.go`, "shop/decode.go"},
		{"example.com/shop.Decode", "example.com/shop@v1.0.0/decode.go", "shop/decode.go"},
		{"example.com/shop/log.Print", "/go/src/log/log.go", "shop/log/log.go"},
		{"log.Print", "/usr/local/go/src/log/log.go", "goroot/src/log/log.go"},
		{"log.Print", "log/log.go", "goroot/src/log/log.go"},
		{"cmd/internal/src.F", "/go/src/cmd/internal/src/pos.go", "goroot/src/cmd/internal/src/pos.go"},
		{"main.main", "/app/cmd/b/main.go", "shop/cmd/b/main.go"},
		{"example.org/tools.Gen", "/app/gen.go", "shop/tools/gen.go"},
		{"example.org/zip.Open", "example.org/zip@v1.0.0/zip.go", "shop/vendor/example.org/zip/zip.go"},
		{"example.net/parser.Lex", "/app/parser/lex.go", "loose/parser/lex.go"},
		{"example.org/Big/lib.Parse", "example.org/Big/lib@v1.2.0/parse.go", "cache/example.org/!big/lib@v1.2.0/parse.go"},
		{"example.org/Big/lib.Parse", "/home/ci/go/pkg/mod/example.org/!big/lib@v1.2.0/parse.go", "cache/example.org/!big/lib@v1.2.0/parse.go"},
		{"example.org/Big/lib.Parse", "example.org/Big/lib@v1.3.0/parse.go", ""},
		{"example.org/yaml.Decode", "/mod/example.org/yaml@v1.0.0/decode.go", ""},
		{"example.net/log.Print", "/go/src/log/log.go", ""},
	} {
		want := ""
		if c.want != "" {
			want = filepath.Join(dir, c.want)
		}
		if _, got := finder.Find(symbol.Frame{Function: c.function, File: c.file}); got != want {
			t.Errorf("%s in %s: found %q, want %q", c.function, c.file, got, want)
		}
	}
}

func TestReadsOnlySourceBelowItsRoots(t *testing.T) {
	dir, finder := machine(t)
	for link, target := range map[string]string{"shop/env.go": ".env", "shop/secret.go": "../outside/secret.go", "shop/out": "../outside"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Log(err) // Windows may not allow links, and the other cases still hold
		}
	}
	for _, file := range []string{
		dir + "/outside/secret.go", dir + "/shop/../outside/secret.go", "../../outside/secret.go", "/src/../../outside/secret.go",
		"example.org/x@v1/../../../outside/secret.go", dir + "/shop/.env", dir + "/shop/server.key", dir + "/shop/go.mod",
		dir + "/shop/env.go", dir + "/shop/secret.go", dir + "/shop/out/secret.go", "",
	} {
		for _, function := range []string{"example.com/shop.F", "main.init", "runtime.F"} {
			if got, where := finder.Find(symbol.Frame{Function: function, File: file}); got != nil {
				t.Errorf("%s in %s: read %s", function, file, where)
			}
		}
	}
}
