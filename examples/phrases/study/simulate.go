package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/whet/whet/examples/phrases/rpc"
)

// simulate keeps the server busy for the length of a run. Each client sends a
// query as soon as it has the answer to the last.
func (s *study) simulate(ctx context.Context, address string) error {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer conn.Close()
	queries := []string{"light", "Rays of Light", "the tide", "colou?rs"}
	end := time.Now().Add(s.length)
	clients, ctx := errgroup.WithContext(ctx)
	for client := range s.clients {
		clients.Go(func() error {
			for i := client; time.Now().Before(end); i++ {
				query := queries[i%len(queries)]
				count, err := rpc.Count(ctx, conn, query)
				if err != nil {
					return err
				}
				if err := s.answers.check(query, count); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return clients.Wait()
}

// answers holds every version to the first count that was given for each query.
type answers struct {
	first sync.Map
}

func (a *answers) check(query string, count int) error {
	if first, _ := a.first.LoadOrStore(query, count); first != count {
		return fmt.Errorf("the count for %q was %d, and is now %d", query, first, count)
	}
	return nil
}
