// Package encoders sets two JSON libraries side by side, on a packet's worth of points.
package encoders

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	goccy "github.com/goccy/go-json"
)

type point struct {
	X         float64 `json:"x"`
	Y         float64 `json:"y"`
	Z         float64 `json:"z"`
	Intensity uint8   `json:"intensity"`
}

type library struct {
	name      string
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

func libraries() []library {
	return []library{{"std", json.Marshal, json.Unmarshal}, {"goccy", goccy.Marshal, goccy.Unmarshal}}
}

// packet returns points whose coordinates have all their digits, as decoded ones do.
func packet() []point {
	points := make([]point, 372)
	for i := range points {
		sin, cos := math.Sincos(float64(i+1) / 100)
		points[i] = point{10 * sin, 10 * cos, sin * cos, uint8(100 + i%32)}
	}
	return points
}

func encode(tb testing.TB, lib library, points []point) []byte {
	data, err := lib.marshal(points)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func decode(tb testing.TB, lib library, data []byte) (points []point) {
	if err := lib.unmarshal(data, &points); err != nil {
		tb.Fatal(err)
	}
	return points
}

func TestEachLibraryReadsWhatEitherWrites(t *testing.T) {
	for _, writer := range libraries() {
		for _, reader := range libraries() {
			if !slices.Equal(decode(t, reader, encode(t, writer, packet())), packet()) {
				t.Errorf("%s reads other points than %s wrote", reader.name, writer.name)
			}
		}
	}
}

func BenchmarkJSON(b *testing.B) {
	points := packet()
	data := encode(b, libraries()[0], points)
	for _, lib := range libraries() {
		b.Run("op=encode/lib="+lib.name, func(b *testing.B) {
			for b.Loop() {
				encode(b, lib, points)
			}
		})
		b.Run("op=decode/lib="+lib.name, func(b *testing.B) {
			for b.Loop() {
				decode(b, lib, data)
			}
		})
	}
}
