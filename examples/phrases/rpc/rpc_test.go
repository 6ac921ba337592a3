package rpc

import (
	"net"
	"os"
	"regexp"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

func TestRepliesWithTheCountOrWhoseFaultItIs(t *testing.T) {
	server, err := NewServer(func(query string) (int, error) {
		if query == "lost" {
			return 0, os.ErrNotExist
		}
		_, err := regexp.Compile(query)
		return len(query), err
	})
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	if n, err := Count(t.Context(), conn, "tide"); n != 4 || err != nil {
		t.Errorf("Count(tide) = %d, %v; want 4", n, err)
	}
	for query, want := range map[string]codes.Code{"tide(": codes.InvalidArgument, "lost": codes.Unknown} {
		if _, err := Count(t.Context(), conn, query); status.Code(err) != want {
			t.Errorf("Count(%q) fails with %v, want %v", query, err, want)
		}
	}
}
