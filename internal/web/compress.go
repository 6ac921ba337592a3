package web

import (
	"bytes"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
)

const (
	leastToCompress = 1400 // bytes, about a packet
	gzipMagic       = "\x1f\x8b"
)

// send compresses a large body for a client that is not on this machine. A write
// fails only if the client has gone.
func send(w http.ResponseWriter, r *http.Request, body []byte) {
	client, _, _ := net.SplitHostPort(r.RemoteAddr)
	if len(body) < leastToCompress || isLoopback(client) || !acceptsGzip(r) || bytes.HasPrefix(body, []byte(gzipMagic)) {
		_, _ = w.Write(body)
		return
	}
	w.Header().Set("Content-Encoding", "gzip")
	packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // The level is valid.
	_, _ = packer.Write(body)
	_ = packer.Close()
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(strings.ReplaceAll(r.Header.Get("Accept-Encoding"), " ", ""), ",") {
		if coding, weight, _ := strings.Cut(offer, ";q="); coding == "gzip" {
			q, err := strconv.ParseFloat(weight, 64)
			return err != nil || q > 0
		}
	}
	return false
}
