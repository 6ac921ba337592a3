package stack

import (
	"bufio"
	"net"
	"net/http"
	"strings"

	"github.com/valyala/fasthttp"
)

// FastHTTP returns a stack on fasthttp. Its requests cost more to reset than
// net/http's, as setting a path also normalises it.
func FastHTTP(h fasthttp.RequestHandler) Stack { return fastHTTP{h} }

type fastHTTP struct{ handler fasthttp.RequestHandler }

func (s fastHTTP) Serve(l net.Listener) error { return fasthttp.Serve(l, s.handler) }

func (s fastHTTP) Ask(method, target string) (Answer, error) {
	var ctx fasthttp.RequestCtx
	ctx.Init(&fasthttp.Request{}, nil, nil)
	if err := ctx.Request.Read(bufio.NewReader(strings.NewReader(Wire(method, target)))); err != nil {
		return Answer{}, err
	}
	s.handler(&ctx)
	a := Answer{ctx.Response.StatusCode(), http.Header{}}
	for key, value := range ctx.Response.Header.All() {
		a.Header.Add(string(key), string(value))
	}
	return a, nil
}

func (s fastHTTP) Player(t Tape) Player {
	p := &fastPlayer{cursor: cursor{Tape: t}, handler: s.handler}
	p.ctx.Init(&fasthttp.Request{}, nil, nil)
	p.ctx.Request.SetHost(host)
	return p
}

type fastPlayer struct {
	cursor
	handler fasthttp.RequestHandler
	ctx     fasthttp.RequestCtx
}

func (p *fastPlayer) Fresh(n int) {
	for range n {
		method, _, target := p.At(p.at)
		p.advance()
		p.ctx.Request.Header.SetMethod(method)
		p.ctx.URI().SetPath(target)
		if p.Status() != http.StatusOK { // only a miss writes anything
			p.ctx.Response.Reset()
		}
		p.handler(&p.ctx)
	}
}

func (p *fastPlayer) Repeat(n int) {
	for range n {
		p.handler(&p.ctx)
	}
}

func (p *fastPlayer) Status() int { return p.ctx.Response.StatusCode() }
