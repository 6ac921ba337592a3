package fixture

import (
	"math"
	"strings"
)

func LoweredInPlace(query string, lines []string) (n int) {
	for _, line := range lines {
		line, query = strings.ToLower(line), strings.ToLower(query) // want "reuse strings.ToLower(query)"
		n += strings.Count(line, query)
	}
	return n
}

func DeclaredAtTheTop(degrees float64, n int) (sum float64) {
	var theta float64
	for i := range n {
		theta = degrees * math.Pi / 180
		sum += float64(i) * math.Sin(theta) // want "reuse math.Sin(theta)"
	}
	return sum
}

func ReadAfterLoop(query string, lines []string) string {
	for range lines {
		query = strings.ToUpper(query)
	}
	return query
}

func ReadBeforeAssignment(query string, lines []string) (seen []string) {
	for range lines {
		seen = append(seen, query)
		query = strings.ToUpper(query)
	}
	return seen
}

func ReadByOuterLoop(query string, lines []string) (seen []string) {
	for q := query; len(seen) < 2; seen = append(seen, q) {
		for range lines {
			q = strings.ToUpper(q)
		}
	}
	return seen
}

func SeenAfterPanic(s string, lines []string) (query string) {
	defer func() { _ = recover() }()
	query = s
	for range lines {
		query = strings.ToUpper(query)
	}
	return
}

// Another goroutine may own p while no weight is positive.
func SharedOperand(p *Point, weights []float64) (x, y float64) {
	for _, w := range weights {
		if w <= 0 {
			continue
		}
		x += w * math.Cos(p.X) // want "reuse math.Cos(p.X), math.Sin(p.X)"
		y += w * math.Sin(p.X)
	}
	return x, y
}

var heading float64

func SetHeading(h float64) { heading = h }

func SharedVariable(weights []float64) (sum float64) {
	for _, w := range weights {
		sum += w * math.Sin(heading) // want "reuse math.Sin(heading)"
	}
	return sum
}

func OperandMayPanic(angles []float64, n int) (sum float64) {
	for i := range n {
		sum += math.Cos(angles[0]) // want "reuse math.Cos(angles[0])"
		if i > 3 {
			sum += math.Cos(angles[0]) * float64(i)
		}
	}
	return sum
}
