// Manual rewrites the generated part of the page that describes the rules.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/whet/whet/internal/rewrite/rules"
)

const marker = "<!-- From here on, `go generate ./internal/rewrite/rules` writes this page " +
	"from internal/rewrite/rules/doc. -->\n"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual PAGE")
	}
	page, err := refreshed(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[1], []byte(page), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// refreshed returns a page's introduction, followed by the rules' own text.
func refreshed(path string) (string, error) {
	old, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	introduction, _, ok := strings.Cut(string(old), marker)
	if !ok {
		return "", fmt.Errorf("%s lacks the line that ends its introduction: %s", path, marker)
	}
	var index, sections strings.Builder
	for _, rule := range rules.All() {
		summary := strings.ReplaceAll(rule.Summary, "|", `\|`)
		fmt.Fprintf(&index, "| [%s](#%[1]s) | %s | %s |\n", rule.Name, summary, rule.Scaling)
		fmt.Fprintf(&sections, "\n### %s\n\n%s\n", rule.Name, strings.TrimSpace(rule.Doc))
	}
	const header = "\n| rule | what to do | [wins at any size](#wins-at-any-size) |\n|---|---|---|\n"
	return introduction + marker + header + index.String() + sections.String(), nil
}
