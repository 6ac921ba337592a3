package explain

import (
	"path/filepath"
	"testing"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/prof"
)

func TestFramesBuiltElsewhereFindOnlyTheirOwnFile(t *testing.T) {
	dir := filepath.FromSlash("/scratch/shop/yaml")
	own := filepath.Join(dir, "decode.go")
	s := &locator{index: newIndex([]*workspace.Package{{ImportPath: "example.com/shop/yaml.v2", Name: "yaml", Dir: dir, GoFiles: []string{"decode.go"}}})}
	for frame, want := range map[prof.Frame]string{
		{Function: "example.com/shop/yaml%2ev2.Parse", File: "/build/src/yaml/decode.go"}:                   own,
		{Function: "example.com/shop/yaml%2ev2.(*T[go.shape.struct{a/b.C}]).M", File: `C:\src\decode.go`}:   own,
		{Function: "main.run.Parse.func1", File: "example.com/shop/yaml.v2/decode.go"}:                      own,
		{Function: "encoding/json.(*decodeState).value", File: "/usr/local/go/src/encoding/json/decode.go"}: "",
		{Function: "example.org/yaml.Parse", File: "/mod/example.org/yaml@v1.0.0/decode.go"}:                "",
	} {
		if got := s.resolve(frame); got != want {
			t.Errorf("%v resolves to %q, want %q", frame, got, want)
		}
	}
}

func TestCauseComesFromWhatRanBeneathTheLine(t *testing.T) {
	for want, beneath := range map[string][]prof.Frame{
		"compiles a regexp on each call": {{Function: "runtime.growslice"}, {Function: "regexp.compile"}, {Function: "regexp.MatchString"}},
		"matches a regexp":               {{Function: "regexp.(*Regexp).doExecute"}, {Function: "regexp.MatchString"}},
		"copies into a strings.Builder":  {{Function: "runtime.memmove"}, {Function: "strings.(*Builder).WriteString"}},
		"buffer grows {n}":               {{Function: "runtime.growslice"}, {Function: "strings.(*Builder).WriteString"}},
		"calls zip.Open":                 {{Function: "runtime.growslice"}, {Function: "example.org/zip.Open[...]"}},
		"splits text":                    {{Function: "main.count.SplitSeq.splitSeq.func1", File: "/go/src/strings/iter.go"}},
		"runs its own instructions":      nil,
	} {
		if got := classify(beneath).cause; got != want {
			t.Errorf("%v: got %q, want %q", beneath, got, want)
		}
	}
}
