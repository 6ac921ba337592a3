package agent_test

import (
	"log"
	"net/http"

	"github.com/whet/whet/agent"
)

func ExampleStart() {
	a, err := agent.Start(agent.Config{Server: "http://localhost:4040", Service: "shop"})
	if err != nil {
		log.Print(err) // a nil Agent does nothing
	}
	defer a.Stop()
	log.Print(http.ListenAndServe("localhost:8080", a.Middleware(http.DefaultServeMux)))
}
