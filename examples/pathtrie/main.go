// Pathtrie serves a small API through a trie router with static, parameter
// and regexp segments.
//
// It stays slow on purpose, as a starting point for whet.
//
//	go run ./pathtrie
//	curl http://127.0.0.1:8080/users/ada/orders/42
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"time"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:8080", "`address` to listen on")
	flag.Parse()

	api, err := newAPI()
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: *listen, Handler: api, ReadHeaderTimeout: 5 * time.Second}
	log.Printf("listening on http://%s/", *listen)
	log.Fatal(server.ListenAndServe())
}

func newAPI() (*router, error) {
	api := new(router)
	for _, pattern := range []string{
		"/",
		"/users",
		"/users/me",
		"/users/{name}",
		"/users/{name}/orders/{id:[0-9]+}",
		"/api/v1/status/storage/disks",
	} {
		if err := api.handle(pattern, describe(pattern)); err != nil {
			return nil, err
		}
	}
	return api, nil
}

// describe returns a handler that replies with its pattern and parameters.
func describe(pattern string) handler {
	return func(w http.ResponseWriter, _ *http.Request, params []param) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintln(w, pattern)
		for _, p := range params {
			fmt.Fprintf(w, "%s=%s\n", p.name, p.value)
		}
	}
}
