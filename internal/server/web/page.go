package web

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"

	"github.com/klauspost/compress/gzip"
)

//go:generate go run generate.go

var (
	//go:embed dist/app.js
	script string
	//go:embed dist/app.css
	style string
	//go:embed dist/viz.js.gz
	graphviz []byte
)

const icon = `data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 18 18'%3E` +
	`%3Cpath fill='%23f58a3c' d='M1 2h16v4H1zM1 7h10v4H1zM12 7h5v4h-5zM1 12h6v4H1z'/%3E%3C/svg%3E`

// pageFormat takes the policy, the icon, the style, the app, the saved replies and the script.
const pageFormat = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>whet</title>
<link rel="icon" href="%s">
<style>%s</style>
<body>
<div id="app" data-app="%s"><noscript>This page needs JavaScript.</noscript></div>
<script type="application/json" id="saved">%s</script>
<script>%s</script>
</body>
</html>
`

// An app is the form that the UI takes.
type app string

const (
	viewApp    app = "view"
	historyApp app = "history"
)

// writePage writes the whole UI. Saved is JSON with < escaped, or nil for a
// page that asks the server.
func (a app) writePage(w io.Writer, saved []byte) error {
	_, err := fmt.Fprintf(w, pageFormat, policy(saved == nil), icon, style, a, saved, script)
	return err
}

// policy lets a page run its own script and Graphviz, and reach nothing but its server.
func policy(live bool) string {
	graphviz, connect := "blob:", "'none'"
	if live {
		graphviz, connect = "'self'", "'self'"
	}
	return fmt.Sprintf("default-src 'none'; script-src %s %s 'wasm-unsafe-eval'; style-src %s; "+
		"connect-src %s; img-src data:; base-uri 'none'; form-action 'none'",
		hashOf(script), graphviz, hashOf(style), connect)
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (a app) servePage(w http.ResponseWriter, r *http.Request) {
	setHeaders(w, "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy(true)+"; frame-ancestors 'none'")
	var page bytes.Buffer
	_ = a.writePage(&page, nil) // A buffer takes all.
	send(w, r, page.Bytes())
}

func serveGraphviz(w http.ResponseWriter, r *http.Request) {
	setHeaders(w, "text/javascript; charset=utf-8")
	var body io.Reader = bytes.NewReader(graphviz)
	if acceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
	} else if unpacked, err := gzip.NewReader(body); err == nil {
		body = unpacked
	}
	_, _ = io.Copy(w, body) // It fails only if the client has gone.
}

// setHeaders keeps a reply from being cached, taken for another type, run, or read by another site.
func setHeaders(w http.ResponseWriter, contentType string) {
	h := w.Header()
	h.Set("Content-Type", contentType)
	h.Set("Cache-Control", "no-store")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "no-referrer")
}
