package wrapped

import (
	"net/http"
	"sync"
)

var (
	mu    sync.Mutex
	count int
)

func oneAtATime(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

func New() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(http.ResponseWriter, *http.Request) { count++ })
	return oneAtATime(mux)
}
