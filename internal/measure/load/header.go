package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Header keeps the order and the spelling of its fields, which [net/http.Header] does not.
type Header []Field

// A Field is one line of a header.
type Field struct{ Name, Value string }

func (f Field) is(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(f.Name, name) })
}

func (h Header) values(name string) (values []string) {
	for _, f := range h {
		if f.is(name) {
			values = append(values, f.Value)
		}
	}
	return values
}

// get returns the first value, or "".
func (h Header) get(name string) string { return cmp.Or(h.values(name)...) }

// withDefault adds a field unless h has one of that name. It leaves h as it is.
func (h Header) withDefault(name, value string) Header {
	if h.values(name) != nil {
		return h
	}
	return append(slices.Clip(h), Field{name, value})
}

// checkForHTTP2 refuses the fields that an HTTP/2 client would drop without a word.
func (h Header) checkForHTTP2() error {
	for _, f := range h {
		switch {
		case f.is("Connection", "Keep-Alive", "Proxy-Connection", "Transfer-Encoding", "Upgrade"):
			return fmt.Errorf("--header %s is for HTTP/1.1, and HTTP/2 forbids it; leave it out", f.Name)
		case f.is("Host", "User-Agent", "Content-Length") && len(h.values(f.Name)) > 1:
			return fmt.Errorf("--header %s can be sent only once in HTTP/2; give one", f.Name)
		}
	}
	return nil
}
