// Server serves package phrases over gRPC, and prints its address.
//
//	go run ./phrases/server --whet http://localhost:4040
//	whet load --body '"rays? of light"' grpc://localhost:9000/Count
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/whet/whet/agent"
	"github.com/whet/whet/examples/phrases"
	"github.com/whet/whet/examples/phrases/rpc"
)

func main() {
	config := agent.Config{Service: "phrases", Logger: slog.Default()}
	listen := flag.String("listen", "127.0.0.1:9000", "`address` to listen on")
	texts := flag.String("texts", "", "`folder` of .txt files (default: Newton's Opticks, which comes with Go)")
	flag.StringVar(&config.Server, "whet", "", "send profiles to the whet serve at this `URL`")
	flag.StringVar(&config.Version, "version", "", "`name` of this version in profiles (default: its commit)")
	flag.Parse()
	if err := serve(*listen, *texts, config); err != nil {
		log.Fatal(err)
	}
}

func serve(address, texts string, config agent.Config) error {
	library, err := phrases.Open(texts)
	if err != nil {
		return err
	}
	var profiler *agent.Agent // A nil one does nothing.
	if config.Server != "" {
		if profiler, err = agent.Start(config); err != nil {
			return err
		}
		defer profiler.Stop()
	}
	server, err := rpc.NewServer(func(query string) (int, error) {
		defer profiler.AddWork(1)
		return library.Count(query)
	})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, server.GracefulStop)
	fmt.Println(listener.Addr())
	return server.Serve(listener)
}
