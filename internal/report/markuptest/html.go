package markuptest

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// HTML returns the first fault in a page. It must have a doctype, close each element
// in order, have unique ids that its links lead to, and hold no slip of formatting
// outside quoted source and scripts. Its drawings must pass [SVG].
func HTML(text string) error {
	if !strings.HasPrefix(strings.ToLower(text), "<!doctype html>") {
		return fmt.Errorf("it starts with %.40q, not a doctype", text)
	}
	p := page{tokens: html.NewTokenizer(strings.NewReader(text)), ids: map[string]bool{}}
	for p.tokens.Next() != html.ErrorToken {
		if err := p.step(); err != nil {
			return err
		}
	}
	if len(p.open) > 0 {
		return fmt.Errorf("<%s> is not closed", p.innermost().Data)
	}
	for _, id := range p.linked {
		if !p.ids[id] {
			return fmt.Errorf("a link leads to #%s, which no element is", id)
		}
	}
	return nil
}

// A page is the state of a walk through HTML.
type page struct {
	tokens *html.Tokenizer
	open   []html.Token
	ids    map[string]bool
	linked []string
}

func (p *page) innermost() html.Token {
	if len(p.open) == 0 {
		return html.Token{}
	}
	return p.open[len(p.open)-1]
}

func (p *page) isInside(names ...string) bool {
	return slices.ContainsFunc(p.open, func(t html.Token) bool { return slices.Contains(names, t.Data) })
}

func (p *page) step() error {
	raw := string(p.tokens.Raw())
	switch t := p.tokens.Token(); t.Type {
	case html.StartTagToken, html.SelfClosingTagToken:
		if t.Data == "svg" {
			return SVG(raw + p.restOfDrawing())
		}
		return p.start(t)
	case html.EndTagToken:
		if p.innermost().Data != t.Data {
			return fmt.Errorf("</%s> comes while <%s> is open", t.Data, p.innermost().Data)
		}
		p.open = p.open[:len(p.open)-1]
	case html.TextToken:
		return p.text(t.Data)
	}
	return nil
}

func (p *page) restOfDrawing() string {
	var rest strings.Builder
	for !strings.HasSuffix(rest.String(), "</svg>") && p.tokens.Next() != html.ErrorToken {
		rest.Write(p.tokens.Raw())
	}
	return rest.String()
}

func (p *page) start(t html.Token) error {
	// The tokenizer drops a repeated attribute, so that goes unseen here.
	for _, a := range t.Attr {
		if err := checkAttribute(t.Data, a.Key, a.Val, map[string]bool{}); err != nil {
			return err
		}
		switch {
		case a.Key == "id" && p.ids[a.Val]:
			return fmt.Errorf("two elements have the id %q", a.Val)
		case a.Key == "id":
			p.ids[a.Val] = true
		case a.Key == "href" && strings.HasPrefix(a.Val, "#"):
			p.linked = append(p.linked, a.Val[1:])
		}
	}
	if isVoid := slices.Contains([]string{"br", "col", "hr", "img", "input", "link", "meta", "wbr"}, t.Data); !isVoid {
		p.open = append(p.open, t)
	}
	return nil
}

func (p *page) text(text string) error {
	switch {
	case slices.Contains(p.innermost().Attr, html.Attribute{Key: "type", Val: "application/json"}):
		if !json.Valid([]byte(text)) {
			return errors.New("a script of type application/json is not JSON")
		}
	case p.isInside("script", "code", "pre"):
		if strings.HasPrefix(text, "%!") { // the whole of it is missing
			return checkText(text)
		}
	default:
		return checkText(text)
	}
	return nil
}
