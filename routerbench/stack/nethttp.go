package stack

import (
	"bufio"
	"cmp"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// HTTP returns a stack on net/http.
func HTTP(h http.Handler) Stack { return netHTTP{h} }

type netHTTP struct{ handler http.Handler }

func (s netHTTP) Serve(l net.Listener) error { return http.Serve(l, s.handler) }

func (s netHTTP) Ask(method, target string) (Answer, error) {
	req, err := http.ReadRequest(bufio.NewReader(strings.NewReader(Wire(method, target))))
	if err != nil {
		return Answer{}, err
	}
	w := writer{header: http.Header{}}
	s.handler.ServeHTTP(&w, req)
	return Answer{w.Status(), w.header}, nil
}

func (s netHTTP) Player(t Tape) Player {
	p := &httpPlayer{cursor: cursor{Tape: t}, handler: s.handler, writer: writer{header: http.Header{}}}
	p.blank = http.Request{URL: &p.url, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{}, Body: http.NoBody, Host: host}
	return p
}

type httpPlayer struct {
	cursor
	writer
	handler        http.Handler
	url            url.URL
	request, blank http.Request
}

func (p *httpPlayer) Fresh(n int) {
	for range n {
		p.request = p.blank // the only way to drop the path values, which are private
		p.request.Method, p.url.Path, p.request.RequestURI = p.At(p.at)
		p.advance()
		if p.status = 0; len(p.header) > 0 {
			clear(p.header)
		}
		p.handler.ServeHTTP(&p.writer, &p.request)
	}
}

func (p *httpPlayer) Repeat(n int) {
	for range n {
		p.handler.ServeHTTP(&p.writer, &p.request)
	}
}

// A writer discards the body. Like net/http's, it takes strings without a copy.
type writer struct {
	header http.Header
	status int
}

func (w *writer) Header() http.Header               { return w.header }
func (w *writer) Write(b []byte) (int, error)       { return len(b), nil }
func (w *writer) WriteString(s string) (int, error) { return len(s), nil }
func (w *writer) WriteHeader(status int)            { w.status = cmp.Or(w.status, status) }
func (w *writer) Status() int                       { return cmp.Or(w.status, http.StatusOK) }
