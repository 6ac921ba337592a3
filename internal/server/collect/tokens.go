package collect

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const (
	minTokenLength = 16 // too many to guess, if they are random
	howToSend      = "send it as Bearer or as any user's password"
)

// Tokens say who may upload, and who may read. With none, anyone may.
// There can be several of each, so that one can replace another.
type Tokens struct{ Ingest, Read []string }

// None reports whether there are no tokens.
func (t Tokens) None() bool { return len(t.Ingest)+len(t.Read) == 0 }

// Check fails for tokens that would not protect a server. It quotes none.
func (t Tokens) Check() error {
	switch {
	case t.None():
		return nil
	case len(t.Read) == 0:
		return errors.New("there is an ingest token but no read token")
	case len(t.Ingest) == 0:
		return errors.New("there is a read token but no ingest token")
	case slices.ContainsFunc(slices.Concat(t.Ingest, t.Read), isShort):
		return fmt.Errorf("a token needs at least %d characters, and no spaces", minTokenLength)
	case slices.ContainsFunc(t.Ingest, func(token string) bool { return slices.Contains(t.Read, token) }):
		return errors.New("the ingest and read tokens are the same, so every service could read all profiles")
	}
	return nil
}

// requireIngest logs what it refuses, since a service with the wrong token may say nothing.
func (c *Collector) requireIngest(next http.HandlerFunc) http.Handler {
	return c.require(c.opts.Tokens.Ingest, next, func(w http.ResponseWriter, r *http.Request) {
		c.fail(w, r,
			refuse(http.StatusUnauthorized, "this needs the ingest token: set WHET_INGEST_TOKEN, or %s", howToSend))
	})
}

// requireRead logs nothing, since every browser asks without a token first.
func (c *Collector) requireRead(next http.HandlerFunc) http.Handler {
	return c.require(c.opts.Tokens.Read, next, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "this needs the read token: set WHET_READ_TOKEN, or "+howToSend, http.StatusUnauthorized)
	})
}

func (c *Collector) require(tokens []string, next, deny http.HandlerFunc) http.Handler {
	if c.opts.Tokens.None() {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isAmong(tokenOf(r), tokens) {
			w.Header().Set("WWW-Authenticate", `Basic realm="whet", charset="UTF-8"`)
			deny(w, r)
			return
		}
		next(w, r)
	})
}

func tokenOf(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok {
		return password
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// isAmong compares hashes, so that its time tells nothing of a token, not even its length.
func isAmong(given string, tokens []string) bool {
	sum, matches := sha256.Sum256([]byte(given)), 0
	for _, token := range tokens {
		want := sha256.Sum256([]byte(token))
		matches |= subtle.ConstantTimeCompare(sum[:], want[:])
	}
	return matches == 1
}

func isShort(token string) bool { return len(token) < minTokenLength }
