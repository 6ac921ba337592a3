package main

import (
	"encoding/binary"
	"math"
)

// The simulated scanner stands in the middle of a round yard, open to the sky.
// Lengths are in metres, and heights are relative to the scanner.
const (
	yardRadius = 10
	wallTop    = 2.5
	ground     = -1.5

	packetsPerTurn = 150
)

// simulateTurn returns the packets of one full turn, back to back.
func simulateTurn() []byte {
	const blocks = packetsPerTurn * blocksPerPacket
	capture := make([]byte, 0, blocks*blockSize)
	for block := range blocks {
		capture = binary.LittleEndian.AppendUint16(capture, blockMarker)
		capture = binary.LittleEndian.AppendUint16(capture, uint16(block*fullTurn/blocks))
		for laser := range lasers {
			distance := distanceInYard(laserElevation(laser))
			capture = binary.LittleEndian.AppendUint16(capture, uint16(math.Round(distance/metresPerUnit)))
			capture = append(capture, uint8(100+laser))
		}
	}
	return capture
}

// distanceInYard returns how far a pulse goes, or 0 if it clears the wall.
func distanceInYard(elevation float64) float64 {
	switch height := yardRadius * math.Tan(elevation); {
	case height > wallTop:
		return 0
	case height < ground:
		return ground / math.Sin(elevation)
	default:
		return yardRadius / math.Cos(elevation)
	}
}
