package fixture

import (
	"bytes"
	"encoding/binary"
	"math"
)

type Point struct{ X, Y, Z float64 }

var elevations = [4]float64{-15, 1, -13, 3}

func Decode(packet []byte) ([]Point, error) {
	r := bytes.NewReader(packet)
	var points []Point
	for block := 0; block < 2; block++ {
		var azimuth uint16
		if err := binary.Read(r, binary.LittleEndian, &azimuth); err != nil {
			return points, err
		}
		for laser := 0; laser < 4; laser++ {
			var distance uint16
			if err := binary.Read(r, binary.LittleEndian, &distance); err != nil {
				return points, err
			}
			d := float64(distance) * 0.002
			theta := float64(azimuth) / 100 * math.Pi / 180
			phi := elevations[laser] * math.Pi / 180
			points = append(points, Point{
				X: d * math.Cos(phi) * math.Sin(theta),
				Y: d * math.Cos(phi) * math.Cos(theta),
				Z: d * math.Sin(phi),
			})
		}
	}
	return points, nil
}
