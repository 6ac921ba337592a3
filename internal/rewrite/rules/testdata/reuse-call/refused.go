package fixture

import (
	"bufio"
	"math"
	"runtime"
	"strings"
)

func Reassigned(a float64) float64 {
	x := math.Cos(a) * 2
	a++
	return x + math.Cos(a)
}

func Shadowed(a float64) float64 {
	x := math.Cos(a) * 2
	if a := x; a > 0 {
		return math.Cos(a)
	}
	return x
}

func ChangedByClosure(a float64, n int) (sum float64) {
	step := func() { a++ }
	for range n {
		sum += math.Sin(a)
		step()
	}
	return sum
}

func ChangedLaterInLoop(a float64, n int) float64 {
	sum := math.Sin(a) * 2
	for range n {
		sum += math.Sin(a)
		a++
	}
	return sum
}

func Aliased(p *Point, n int) {
	q := p
	for i := 0; i < 3; i++ {
		p.Y += math.Exp(p.X)
		*q = Point{X: p.Y}
	}
}

func SameSlice(angles []float64) {
	for i := range 3 {
		angles[i] = math.Cos(angles[1])
	}
}

func Guarded(angles []float64) bool {
	return len(angles) > 2 && math.Cos(angles[2]) > 0 && math.Cos(angles[2]) < 0.5
}

func Impure(n int) (sum float64) {
	next := func() float64 { sum++; return sum }
	for range n {
		x := math.Sqrt(next())
		x += math.Sqrt(next())
		sum += x
	}
	return sum
}

type tracker struct{ *Point }

func EmbeddedPointerMoves(a, b *Point) (sum float64) {
	t := &tracker{a}
	for range 2 {
		sum += math.Cos(t.X)
		t.Point = b
	}
	return sum
}

func nudge() { runtime.MemProfileRate++ }

func ForeignVariable() float64 {
	runtime.MemProfileRate = 1 << 20
	x := math.Sqrt(float64(runtime.MemProfileRate)) + 1
	nudge()
	return x - math.Sqrt(float64(runtime.MemProfileRate))
}

func DiffersEachTurn(text string) (words []string) {
	scanner := bufio.NewScanner(strings.NewReader(text))
	for scanner.Scan() {
		line := scanner.Text()
		words = append(words, strings.ToLower(line))
	}
	return words
}

var weights = []float64{1}

func double() { copy(weights, []float64{2 * weights[0]}) }

func ChangedByCallee() float64 {
	weights[0] = 1
	x := math.Log(weights[0]) + 1
	double()
	return x - math.Log(weights[0])
}

func EarlierCallMayPanic(angles []float64, i int) float64 {
	return math.Sin(angles[i+1]) * math.Cos(angles[i]) * math.Cos(angles[i])
}
