// Package fixture has ordinary code in which a careless rewrite goes wrong.
package fixture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"
)

type Scan struct {
	Angle  float64
	Ranges [3]struct{ Near, Far uint16 }
}

func ArrayElements(data []byte, s *Scan, i int) error {
	if err := binary.Read(bytes.NewBuffer(data[i:]), binary.BigEndian, &s.Ranges[i%5].Near); err != nil {
		return err
	}
	return binary.Read(bytes.NewReader(data[2:4]), binary.BigEndian, &s.Ranges[i].Far)
}

func ReadChangesOperand(data []byte) (sum float64) {
	r := bytes.NewReader(data)
	var angle uint8
	for binary.Read(r, binary.BigEndian, &angle) == nil {
		sum += math.Sin(float64(angle))
	}
	return sum
}

func FieldThroughPointer(s *Scan, n int) (sum float64) {
	angle := &s.Angle
	for range n {
		sum += math.Cos(s.Angle)
		*angle++
	}
	return sum
}

func SignOfZero(x float64, n int) (angles []float64) {
	for range n {
		angles = append(angles, math.Atan2(x, -1), math.Atan2(-x, -1))
	}
	return angles
}

func Goroutines(query string, lines []string) []bool {
	query = regexp.QuoteMeta(strings.ToValidUTF8(query, ""))
	found := make([]bool, len(lines))
	var wg sync.WaitGroup
	for i, line := range lines {
		re := regexp.MustCompile(query)
		query += "a"
		wg.Add(1)
		go func() {
			defer wg.Done()
			found[i] = re.MatchString(line)
		}()
	}
	wg.Wait()
	return found
}

func DeferredInLoop(text string) (log string) {
	s := ""
parts:
	for _, part := range strings.Split(text, "/") {
		defer func(sofar string) { log += sofar + part }(s)
		switch part {
		case "a":
			continue parts
		case "b":
			break parts
		}
		s += fmt.Sprintf("%s%%", part)[1:]
	}
	return s
}

func Recovered(words []string) (initials []byte) {
	defer func() { _ = recover() }()
	for _, word := range words {
		initials = append(initials, word[0])
	}
	return initials
}

func StopsBeforeBound(n int64) (squares []int64) {
	for i := int64(0); i < n; i++ {
		if i == 3 {
			return squares
		}
		squares = append(squares, i*i)
	}
	return squares
}

func OperandChangedByLaterOne(name string, n int64) string {
	next := func() int64 { name += "!"; return n }
	return fmt.Sprintf("%s %x", name, next()) + fmt.Sprint(n, n, name) + fmt.Sprintf("%x|%.0f", n, float64(n)/2)
}

func pairUp[S ~[]E, E any](items S) (pairs S) {
	for _, item := range items {
		pairs = append(pairs, item)
		pairs = append(pairs, item)
	}
	return pairs
}

func Generic(words []string) []string { return pairUp(words) }

func AppendsToParts(data []byte) (parts [][]byte) {
	data = append(make([]byte, 0, 64), data...)
	for _, part := range bytes.Split(data, []byte("/")) {
		parts = append(parts, part)
	}
	last := append(parts[len(parts)-1], '!')
	return append(parts, last, data[:len(data)+1])
}
