package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	_ "net/http/pprof" // for whet top
	"slices"
	"time"
)

// The live scanner delivers a batch of packets at a fixed interval.
const (
	batchSize     = 500
	batchInterval = 100 * time.Millisecond
)

// serveFeed decodes the live scanner's packets, and serves profiles at address.
// It returns only if one of the two fails.
func serveFeed(out io.Writer, address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "profiles at http://%s/debug/pprof/\n", listener.Addr())
	failed := make(chan error, 2)
	go func() { failed <- (&http.Server{ReadHeaderTimeout: 5 * time.Second}).Serve(listener) }()
	go func() { failed <- feed(out, time.Tick(batchInterval)) }()
	return <-failed
}

// feed decodes a batch at each tick, and reports after each second's worth.
func feed(out io.Writer, ticks <-chan time.Time) error {
	const batchesPerReport = int(time.Second / batchInterval)
	batch := simulateBatch()
	var times []time.Duration
	for range ticks {
		start := time.Now()
		points, err := decodeBatch(batch)
		if err != nil {
			return err
		}
		if times = append(times, time.Since(start).Round(10*time.Microsecond)); len(times) == batchesPerReport {
			slices.Sort(times)
			fmt.Fprintf(out, "%d packets, %d points a batch: median %v, slowest %v\n", len(batch), points, times[len(times)/2], slices.Max(times))
			times = times[:0]
		}
	}
	return nil
}

// simulateBatch returns the packets that arrive in one interval.
func simulateBatch() [][]byte {
	turns := slices.Repeat(simulateTurn(), batchSize/packetsPerTurn+1)
	return slices.Collect(slices.Chunk(turns[:batchSize*packetSize], packetSize))
}
