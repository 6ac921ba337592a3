package main

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"
	"testing"
)

// onePulse returns a packet whose only echo is in its last block.
func onePulse(azimuth uint16, laser int, distance uint16) []byte {
	packet := make([]byte, packetSize)
	for block := range blocksPerPacket {
		binary.LittleEndian.PutUint16(packet[block*blockSize:], blockMarker)
	}
	last := packet[packetSize-blockSize:]
	binary.LittleEndian.PutUint16(last[2:], azimuth)
	binary.LittleEndian.PutUint16(last[4+3*laser:], distance)
	last[4+3*laser+2] = 200
	return packet
}

func TestEchoBecomesAPoint(t *testing.T) {
	tests := []struct {
		name    string
		azimuth uint16
		laser   int
		want    point
	}{
		{"ahead", 0, 16, point{0, 10, 0, 200}},
		{"right", 9000, 16, point{10, 0, 0, 200}},
		{"behind and up", 18000, 31, point{0, -9.659, 2.588, 200}},
		{"left and down", 30000, 1, point{-8.365, 4.830, -2.588, 200}},
	}
	for _, test := range tests {
		points, err := decodePacket(onePulse(test.azimuth, test.laser, 5000))
		if err != nil || len(points) != 1 {
			t.Fatalf("%s: got %v, %v; want one point", test.name, points, err)
		}
		got, want := points[0], test.want
		if off := math.Abs(got.x-want.x) + math.Abs(got.y-want.y) + math.Abs(got.z-want.z); off > 0.002 || got.intensity != want.intensity {
			t.Errorf("%s: point = %v, want %v", test.name, got, want)
		}
	}
}

func TestPacketWithoutEchoesHasNoPoints(t *testing.T) {
	if points, err := decodePacket(onePulse(0, 0, 0)); points != nil || err != nil {
		t.Errorf("got %#v, %v; want nil, nil", points, err)
	}
}

func TestShortPacketIsAnError(t *testing.T) {
	packet := onePulse(0, 0, 1)
	for size, want := range map[int]error{
		0:              io.EOF,
		1:              io.ErrUnexpectedEOF,
		3:              io.ErrUnexpectedEOF,
		5:              io.ErrUnexpectedEOF,
		packetSize - 1: io.EOF,
	} {
		if _, err := decodePacket(packet[:size]); !errors.Is(err, want) {
			t.Errorf("error for %d bytes = %v, want %v", size, err, want)
		}
	}
}

func TestWrongMarkerNamesTheBlock(t *testing.T) {
	packet := onePulse(0, 0, 1)
	packet[2*blockSize] = 0
	_, err := decodePacket(packet)
	if want := "block 2: marker is 0xb100, want 0xb10c"; err == nil || err.Error() != want {
		t.Errorf("error = %v, want %q", err, want)
	}
}

func TestSimulatedTurnOutlinesTheYard(t *testing.T) {
	var out strings.Builder
	if err := run(&out, ""); err != nil {
		t.Fatal(err)
	}
	if want := "55800 points within 20.0 x 20.0 x 4.0 m\n"; out.String() != want {
		t.Errorf("output = %q, want %q", out.String(), want)
	}
}

func BenchmarkDecodePacket(b *testing.B) {
	packet := simulateTurn()[:packetSize]
	b.SetBytes(packetSize)
	b.ResetTimer()
	for range b.N {
		if _, err := decodePacket(packet); err != nil {
			b.Fatal(err)
		}
	}
}
