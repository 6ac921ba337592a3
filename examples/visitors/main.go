// Visitors serves a page that greets each visitor and gives them a number.
//
// It stays slow on purpose, as a starting point for whet.
//
//	go run ./visitors
//	curl 'http://127.0.0.1:8080/?name=Ada&color=teal'
package main

import (
	"flag"
	"log"
	"net/http"
	"time"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:8080", "`address` to listen on")
	flag.Parse()

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", new(greeter))
	server := &http.Server{Addr: *listen, Handler: mux, ReadHeaderTimeout: 5 * time.Second}
	log.Printf("listening on http://%s/", *listen)
	log.Fatal(server.ListenAndServe())
}
