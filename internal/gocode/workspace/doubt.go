package workspace

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A Doubt is a reason why a revision's copy may not be what that revision builds.
type Doubt struct {
	Cause, Next string
	// Waived says that the user has answered it, by a set-up command that leaves
	// the files alone. It is then only worth a note.
	Waived bool
}

func (f *folder) lack(path, cause, next string) {
	f.lacking[path] = Doubt{Cause: "the base is incomplete: " + cause, Next: next}
}

// Lacks returns why the clone could not supply parts of a revision.
func (t *Tree) Lacks() (doubts []Doubt) {
	for _, path := range slices.Sorted(maps.Keys(t.lacking)) {
		doubts = append(doubts, t.lacking[path])
	}
	return doubts
}

// Doubts returns what is in doubt about a revision's version of the files that some
// code is built from or reads. Differing is as [Tree.Differing] returns it. Both
// lists hold the head's paths.
func (t *Tree) Doubts(files, differing []string) (doubts []Doubt) {
	head := t.ws.Head
	for _, path := range slices.Sorted(maps.Keys(t.lacking)) {
		if slices.ContainsFunc(files, func(file string) bool { return within(head.UserPath(file), path) }) {
			doubts = append(doubts, t.lacking[path])
		}
	}
	ignored := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !t.borrowed[head.UserPath(file)] || isClutter(file)
	})
	sources := slices.DeleteFunc(slices.Clone(differing), func(file string) bool { return !mayProduce(file, ignored) })
	if len(ignored) == 0 || len(sources) == 0 {
		return doubts
	}
	generated := slices.DeleteFunc(slices.Clone(ignored), func(file string) bool { return !isGenerated(file) })
	switch {
	case t.ws.flags.Setup == "":
		return append(doubts, Doubt{
			Cause: fmt.Sprintf("git ignores %s, so the base has the working tree's copy, "+
				"though the change to %s may have altered it", head.Names(ignored), head.Names(sources)),
			Next: "give the command that generates such files, as in --setup 'go generate ./...', " +
				"or --setup true if they are written by hand",
		})
	case len(generated) > 0:
		return append(doubts, Doubt{
			Cause: fmt.Sprintf("git ignores the generated %s, which --setup did not make, "+
				"so the base has the working tree's copy", head.Names(generated)),
			Next: "have the --setup command generate such files, or delete those that are left over",
		})
	}
	cause := fmt.Sprintf("git ignores %s, which --setup did not make, so both sides have the working tree's copy",
		head.Names(ignored))
	return append(doubts, Doubt{Cause: cause, Waived: true})
}

// Vouch returns an error if a revision's version of the head's packages is in doubt.
func (t *Tree) Vouch(ctx context.Context, pkgs []*Package, differing []string) error {
	sources, err := t.ws.Head.Sources(ctx, pkgs)
	if err != nil {
		return err
	}
	var files []string
	for _, s := range sources {
		files = append(files, s.Code...)
	}
	slices.Sort(files)
	for _, doubt := range t.Doubts(slices.Compact(files), differing) {
		if !doubt.Waived {
			err = errors.Join(err, fmt.Errorf("%s; %s", doubt.Cause, doubt.Next))
		}
	}
	return err
}

// mayProduce reports whether a generator could have read a file to make one of the
// products. Any file could, Go code included, but tests and a project's paperwork
// are taken for sources only where a product bears their name.
func mayProduce(file string, products []string) bool {
	stem := func(path string) string {
		stem, _, _ := strings.Cut(filepath.Base(path), ".")
		return stem
	}
	if isPaperwork(file) || strings.HasSuffix(file, "_test.go") {
		return slices.ContainsFunc(products, func(product string) bool { return stem(product) == stem(file) })
	}
	return true
}

func isPaperwork(file string) bool {
	const (
		prose = "*.md *.mdx *.rst *.adoc LICEN[CS]E* COPYING* NOTICE* AUTHORS* CONTRIBUTORS* CHANGELOG* README* " +
			"CODEOWNERS"
		settings = ".git* .editorconfig .dockerignore .golangci.* .goreleaser.* .travis.yml .pre-commit-config.yaml " +
			"*codecov.yml renovate.json"
		pictures = "*.png *.jpg *.gif *.svg *.pdf *.txt"
	)
	inDocs := hasFolder(file, "docs") || hasFolder(file, "doc")
	illustratesDocs := inDocs && isNamed(file, pictures)
	isForCI := hasFolder(file, ".github") || hasFolder(file, ".circleci")
	return isNamed(file, prose) || isNamed(file, settings) || illustratesDocs || isForCI
}

// isClutter reports whether an ignored file is of a kind that no change to the project
// produces: a machine's own settings, a log, or what an editor leaves.
func isClutter(file string) bool {
	return isNamed(file, ".env .env.* *.env .envrc *.log *.pid .DS_Store Thumbs.db *.swp *~")
}

// isNamed reports whether a file's name matches one of the patterns, which spaces part.
func isNamed(file, patterns string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matched, _ := filepath.Match(pattern, filepath.Base(file)) // all are well formed
		return matched
	})
}

func isGenerated(file string) bool {
	if filepath.Ext(file) != ".go" {
		return false
	}
	syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && ast.IsGenerated(syntax)
}

// Names lists the first few of the tree's files for a message.
func (t *Tree) Names(files []string) string {
	const most = 4 // more would bury the sentence around them
	var names []string
	for _, file := range files[:min(len(files), most)] {
		names = append(names, filepath.ToSlash(t.ShortPath(file)))
	}
	if len(files) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(files)-most)
	}
	return strings.Join(names, ", ")
}
