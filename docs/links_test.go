// Package docs tests the pages beside it.
package docs

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```.*?^```$")
	codeSpan  = regexp.MustCompile("`[^`\n]*`")
	link      = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

func TestRelativeLinksAndAnchorsResolve(t *testing.T) {
	for _, page := range glob(t, "../README.md", "../CHANGELOG.md", "*.md", "*/*.md") {
		for _, target := range relativeLinks(t, page) {
			path, anchor, hasAnchor := strings.Cut(target, "#")
			file := page
			if path != "" {
				file = filepath.Join(filepath.Dir(page), path)
			}
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s links to %s: %v", page, target, err)
			} else if hasAnchor && !anchors(t, file)[anchor] {
				t.Errorf("%s links to %s, but %s has no such heading", page, target, file)
			}
		}
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	links := relativeLinks(t, "../README.md")
	for _, page := range glob(t, "*.md") {
		if !slices.Contains(links, "docs/"+page) {
			t.Errorf("README.md has no link to docs/%s; add it to the table of docs", page)
		}
	}
}

func glob(t *testing.T, patterns ...string) (pages []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := filepath.Glob(pattern)
		if err != nil || len(matches) == 0 {
			t.Fatalf("no page matches %s; error %v", pattern, err)
		}
		pages = append(pages, matches...)
	}
	return pages
}

// prose returns a page without its code blocks, in which Go's f[T](x) would read as a
// link and a shell comment as a heading.
func prose(t *testing.T, page string) string {
	t.Helper()
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(strings.ReplaceAll(string(data), "\r\n", "\n"), "")
}

func relativeLinks(t *testing.T, page string) (targets []string) {
	t.Helper()
	text := codeSpan.ReplaceAllString(prose(t, page), "")
	for _, match := range link.FindAllStringSubmatch(text, -1) {
		if target := match[1]; !strings.Contains(target, "://") {
			targets = append(targets, target)
		}
	}
	return targets
}

// anchors returns those that GitHub gives a page's headings. It numbers the repeats of one.
func anchors(t *testing.T, page string) map[string]bool {
	t.Helper()
	found := map[string]bool{}
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		name := strings.Map(anchorRune, match[1])
		anchor := name
		for repeat := 1; found[anchor]; repeat++ {
			anchor = fmt.Sprintf("%s-%d", name, repeat)
		}
		found[anchor] = true
	}
	return found
}

// anchorRune returns what a heading's character becomes in its anchor, or -1 to drop it.
func anchorRune(r rune) rune {
	switch {
	case r == ' ':
		return '-'
	case r == '-', r == '_', unicode.IsLetter(r), unicode.IsDigit(r):
		return unicode.ToLower(r)
	}
	return -1
}
