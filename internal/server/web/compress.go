package web

import (
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
)

const leastToCompress = 1400 // bytes, about a packet

func send(w http.ResponseWriter, r *http.Request, body []byte) {
	stream(w, r, len(body) >= leastToCompress, func(w io.Writer) error {
		_, err := w.Write(body)
		return err
	})
}

// stream compresses a body that is worth it, for a client that is not on this
// machine. A write fails only if the client has gone.
func stream(w http.ResponseWriter, r *http.Request, compressible bool, write func(io.Writer) error) {
	client, _, _ := net.SplitHostPort(r.RemoteAddr)
	if !compressible || isLoopback(client) || !acceptsGzip(r) {
		_ = write(w)
		return
	}
	w.Header().Set("Content-Encoding", "gzip")
	packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // The level is valid.
	_ = write(packer)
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
