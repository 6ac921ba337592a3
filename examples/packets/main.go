// Packets turns the packets of a spinning laser scanner into points in space,
// and prints how many there are and the box that holds them.
//
// It stays slow on purpose, as a starting point for whet.
//
//	go run ./packets                          # one turn of a simulated scanner
//	go run ./packets FILE                     # a capture: packets back to back
//	go run ./packets --feed localhost:6060    # 500 packets each 100 ms, until Ctrl-C
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
)

func main() {
	address := flag.String("feed", "", "decode a live feed, and serve net/http/pprof at this `address`")
	flag.Parse()
	var err error
	if *address != "" {
		err = serveFeed(os.Stdout, *address)
	} else {
		err = run(os.Stdout, flag.Arg(0))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "packets:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, file string) error {
	capture, err := loadCapture(file)
	if err != nil {
		return err
	}
	var count int
	var low, high point // The box also holds the scanner, at the origin.
	for packet := range slices.Chunk(capture, packetSize) {
		points, err := decodePacket(packet)
		if err != nil {
			return fmt.Errorf("after %d points: %w", count, err)
		}
		count += len(points)
		for _, p := range points {
			low = point{x: min(low.x, p.x), y: min(low.y, p.y), z: min(low.z, p.z)}
			high = point{x: max(high.x, p.x), y: max(high.y, p.y), z: max(high.z, p.z)}
		}
	}
	fmt.Fprintf(out, "%d points within %.1f x %.1f x %.1f m\n", count, high.x-low.x, high.y-low.y, high.z-low.z)
	return nil
}

func loadCapture(file string) ([]byte, error) {
	if file == "" {
		return simulateTurn(), nil
	}
	return os.ReadFile(file)
}
