package main

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"sync/atomic"
)

// A greeter welcomes visitors and counts them. The zero value is ready to use.
type greeter struct {
	visitors atomic.Int64
}

// ServeHTTP greets the visitor by the optional name and color parameters.
func (g *greeter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The color goes into a style attribute, where escaping is not enough.
	color := cmp.Or(r.FormValue("color"), "black")
	if ok, _ := regexp.MatchString(`^([a-z]+|#[0-9a-f]{6})$`, color); !ok {
		http.Error(w, "color must be a name such as teal, or #rrggbb", http.StatusBadRequest)
		return
	}
	name := html.EscapeString(cmp.Or(r.FormValue("name"), "stranger"))
	number := g.visitors.Add(1)

	page := `<h1 style="color: ` + color + `">Hello, ` + name + "</h1>\n" +
		"<p>You are visitor " + fmt.Sprint(number) + ".</p>\n"
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write([]byte(page)) // A failed write means that the visitor has left.
}
