package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
)

// A packet is a run of blocks, one for each firing of all lasers. A block is
// a marker and an azimuth (uint16 each), then a distance (uint16) and an
// intensity (uint8) for each laser, lowest first. Numbers are little-endian.
const (
	blocksPerPacket = 12
	lasers          = 32
	blockSize       = 4 + 3*lasers
	packetSize      = blocksPerPacket * blockSize

	blockMarker = 0xb10c
	fullTurn    = 36000 // in azimuth units, clockwise from the y axis

	radiansPerUnit = 2 * math.Pi / fullTurn
	metresPerUnit  = 0.002
	laserSpacing   = math.Pi / 180 // radians
)

// A point is an echo, in metres from the scanner.
type point struct {
	x, y, z   float64
	intensity uint8
}

// decodePacket returns a point for each laser pulse that had an echo.
func decodePacket(packet []byte) ([]point, error) {
	r := bytes.NewReader(packet)
	var points []point
	for block := range blocksPerPacket {
		azimuth, err := readAzimuth(r)
		if err != nil {
			return nil, fmt.Errorf("block %d: %w", block, err)
		}
		for laser := range lasers {
			distance, intensity, err := readEcho(r)
			if err != nil {
				return nil, fmt.Errorf("block %d, laser %d: %w", block, laser, err)
			}
			if distance == 0 {
				continue
			}
			elevation := laserElevation(laser)
			points = append(points, point{
				x:         distance * math.Cos(elevation) * math.Sin(azimuth),
				y:         distance * math.Cos(elevation) * math.Cos(azimuth),
				z:         distance * math.Sin(elevation),
				intensity: intensity,
			})
		}
	}
	return points, nil
}

// readAzimuth reads the head of a block and returns its direction in radians.
func readAzimuth(r *bytes.Reader) (float64, error) {
	var marker, azimuth uint16
	if err := binary.Read(r, binary.LittleEndian, &marker); err != nil {
		return 0, err
	}
	if marker != blockMarker {
		return 0, fmt.Errorf("marker is %#04x, want %#04x", marker, blockMarker)
	}
	if err := binary.Read(r, binary.LittleEndian, &azimuth); err != nil {
		return 0, err
	}
	return float64(azimuth) * radiansPerUnit, nil
}

// readEcho reads one laser's result. The distance is 0 if nothing came back.
func readEcho(r *bytes.Reader) (float64, uint8, error) {
	var distance uint16
	if err := binary.Read(r, binary.LittleEndian, &distance); err != nil {
		return 0, 0, err
	}
	var intensity uint8
	if err := binary.Read(r, binary.LittleEndian, &intensity); err != nil {
		return 0, 0, err
	}
	return float64(distance) * metresPerUnit, intensity, nil
}

// laserElevation returns a laser's angle above the horizon, in radians.
func laserElevation(laser int) float64 {
	return float64(laser-lasers/2) * laserSpacing
}
