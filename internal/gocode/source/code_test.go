package source

import (
	"path/filepath"
	"testing"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
)

func TestFramesFindOnlyTheirOwnFile(t *testing.T) {
	shop, yaml := filepath.FromSlash("/scratch/shop"), filepath.FromSlash("/scratch/shop/yaml")
	code := NewCode(nil, []*workspace.Package{
		{ImportPath: "example.com/shop", Dir: shop, GoFiles: []string{"iter.go"}},
		{ImportPath: "example.com/shop/yaml.v2", Dir: yaml, GoFiles: []string{"decode.go", "iter.go"}},
	})
	decode, iter := filepath.Join(yaml, "decode.go"), filepath.Join(yaml, "iter.go")
	for _, c := range []struct{ function, file, sure, likely string }{
		{"example.com/shop/yaml%2ev2.Parse", "/scratch/shop/yaml/decode.go", decode, decode},
		{"main.run.Parse.func1", "example.com/shop/yaml.v2/decode.go", decode, decode},
		{"main.run.Parse.func1", "example.com/shop@v1.0.0/yaml.v2/decode.go", decode, decode},
		{"example.com/shop.F.All.func1", "example.com/shop/yaml.v2/iter.go", iter, iter},
		{"example.com/shop/yaml%2ev2.Parse", "/build/src/yaml/decode.go", "", decode},
		{"example.com/shop/yaml%2ev2.(*T[go.shape.struct{a/b.C}]).M", `C:\src\decode.go`, "", decode},
		{"encoding/json.(*decodeState).value", "/usr/local/go/src/encoding/json/decode.go", "", ""},
		{"example.org/yaml.Parse", "/mod/example.org/yaml@v1.0.0/decode.go", "", ""},
	} {
		frame := symbol.Frame{Function: c.function, File: c.file, Line: 1}
		if sure, likely := code.FileOf(frame), code.LikelyFileOf(frame); sure != c.sure || likely != c.likely {
			t.Errorf("%v is in %q, and likely in %q; want %q and %q", frame, sure, likely, c.sure, c.likely)
		}
	}
}
