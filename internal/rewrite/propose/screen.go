package propose

// This file says which edits a proposal may make at all.

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/rewrite/rules"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

// isSource reports whether a file belongs in a patch. It takes the path from the working
// directory. A new file where the go command does not look is the command's own.
func isSource(file string, isNew bool) bool {
	isHidden := func(name string) bool { return name != ".." && strings.IndexAny(name, "._") == 0 }
	if isNew && slices.ContainsFunc(strings.Split(file, "/"), isHidden) {
		return false
	}
	return slices.Contains(strings.Fields(".go .s .S .c .h .cc .cpp .cxx .hh .hpp .hxx .m"), path.Ext(file))
}

// refusal says why a proposal may not be judged, or is "".
func (s *search) refusal(ctx context.Context, proposed proposal) string {
	var files []string
	for _, c := range proposed.edits {
		files = append(files, c.File)
	}
	// What is new and not source is left out, and so can do no harm.
	for _, stray := range proposed.strays {
		if !stray.IsNew {
			files = append(files, stray.Path)
		}
	}
	for _, file := range files {
		if isDependency(s.short(file)) {
			return fmt.Sprintf("It edits %s. A proposal may not change go.mod, go.work or vendored code.", s.short(file))
		}
	}
	if len(files) == 0 {
		return ""
	}
	// An error comes again in the judgement, which looks for edited tests too.
	if tests, _ := s.project.testFiles(ctx, s.current(), s.current().then(proposed.edits), files); len(tests) > 0 {
		return fmt.Sprintf("It edits %s. A proposal may not add to or change the tests, the benchmarks or their inputs.", s.short(tests[0]))
	}
	for _, c := range proposed.edits {
		if refusal := refuseChange(s.short(c.File), c); refusal != "" {
			return refusal
		}
	}
	return ""
}

// isDependency takes a path from the working directory.
func isDependency(file string) bool {
	name := path.Base(file)
	return name == "go.mod" || name == "go.work" || slices.Contains(strings.Split(path.Dir(file), "/"), "vendor")
}

func refuseChange(name string, c workspace.Change) string {
	if source.Parse(c.Old).Generated {
		return fmt.Sprintf("It edits %s, which is generated, so the edit would not last.", name)
	}
	old, err := facts.ParseFile(c.Old)
	for _, e := range udiff.Lines(string(c.Old), string(c.New)) {
		switch {
		case strings.Contains(e.New, "whet:waive"):
			return fmt.Sprintf("It adds a //whet:waive comment to %s. Only a person can say that a difference is meant.", name)
		case err == nil && rules.IgnoresEdit(old, edit.Edit{Start: e.Start, End: e.End, Text: e.New}):
			return fmt.Sprintf("It edits code in %s that a //whet:ignore comment protects.", name)
		}
	}
	return ""
}
