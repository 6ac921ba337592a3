package fixture

import (
	"math"
	"strings"
)

type Point struct{ X, Y, Z float64 }

type Block struct {
	Azimuth float64
	Ranges  []float64
}

type Request struct{ Query string }

type Response struct{ Count int }

func radians(degrees float64) float64 { return degrees * math.Pi / 180 }

func Repeated(r, phi, theta float64) (p Point) {
	p.X = r * math.Cos(phi) * math.Sin(theta) // want "reuse math.Cos(phi)"
	p.Y = r*math.Cos(phi)*math.Cos(theta) + 1
	p.Z = r * math.Sin(phi)
	return p
}

func Held(a float64, square bool) float64 {
	s := math.Sin(radians(a)) // want "reuse math.Sin"
	if square {
		return s * math.Sin(radians(a))
	}
	return s
}

func Cloud(blocks []Block, elevations []float64) (points []Point) {
	for i := range blocks {
		for j, r := range blocks[i].Ranges {
			// The block's heading.
			theta := radians(blocks[i].Azimuth)
			points = append(points, Point{
				X: r * math.Cos(elevations[j]) * math.Sin(theta), // want "reuse the results of math.Cos, math.Sin"
				Y: r * math.Cos(elevations[j]) * math.Cos(theta),
				Z: r * math.Sin(elevations[j]),
			})
		}
	}
	return points
}

func AlwaysRuns(req *Request, resp *Response, texts []string) {
	for _, text := range texts {
		for _, line := range strings.Split(text, "\n") {
			line, query := strings.ToLower(line), strings.ToLower(req.Query) // want "reuse strings.ToLower(req.Query)"
			if strings.Contains(line, query) {
				resp.Count++
			}
		}
	}
}

func OutOfBoth(query string, texts [][]string) (n int) {
	for _, lines := range texts {
		for _, line := range lines {
			if line != "" && strings.Contains(line, strings.ToUpper(query)) { // want "reuse strings.ToUpper(query)"
				n++
			}
		}
	}
	return n
}

func CheckedPointer(b *Block, p *Point) {
	if b.Azimuth == 0 {
		return
	}
	for _, r := range b.Ranges {
		p.X += r * math.Cos(b.Azimuth) // want "reuse math.Cos"
	}
}

func InReturningBranch(a float64, n int) (sum float64) {
	for i := range n {
		if i > 1 {
			a++
			for range n {
				sum += math.Cos(a) // want "reuse math.Cos"
			}
			return sum
		}
	}
	return 0
}

// MayBeNil must not panic when there are no lines.
func MayBeNil(req *Request, lines []string) (n int) {
	for _, line := range lines {
		n += strings.Count(line, strings.ToLower(req.Query)) // want "reuse strings.ToLower"
	}
	return n
}

func ChangedThroughAlias(req Request, lines []string) (seen []string) {
	alias := &req.Query
	for _, line := range lines {
		seen = append(seen, strings.ToLower(req.Query)) // want "reuse strings.ToLower"
		*alias = line
	}
	return seen
}

// EitherMayPanic panics in the same way when both slices are too short.
func EitherMayPanic(p *Point, ranges []int, angles []float64, i int) {
	p.X = float64(ranges[i+1]) * math.Cos(angles[i]) // want "reuse math.Cos"
	p.Y = 2 * math.Cos(angles[i])
}
