package subject

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

var sink any

func BenchmarkComputingHash(b *testing.B) {
	x, debt := uint64(1), 0
	for range b.N {
		x = Hash(x, &debt)
	}
	sink = x
}

func BenchmarkComputingScan(b *testing.B) {
	text := bytes.Repeat([]byte("a line of text "), 200)
	for b.Loop() {
		Scan(text)
	}
}

func BenchmarkComputingSort(b *testing.B) {
	numbers := rand.New(rand.NewPCG(1, 2)).Perm(16)
	for b.Loop() {
		Sort(numbers)
	}
}

func BenchmarkComputingMultiply(b *testing.B) {
	vector := slices.Repeat([]float64{1.5}, 128)
	matrix := slices.Repeat([][]float64{vector}, 128)
	for b.Loop() {
		Multiply(matrix, vector)
	}
}

func BenchmarkAllocatingList(b *testing.B) {
	for range b.N {
		sink = List()
	}
}

func BenchmarkAllocatingParse(b *testing.B) {
	for b.Loop() {
		sink = Parse("id,name,city,country")
	}
}

func BenchmarkAllocatingBatch(b *testing.B) {
	for b.Loop() {
		sink = Batch()
	}
}

func BenchmarkParallelCounter(b *testing.B) {
	var c Counter
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			c.Add(1)
		}
	})
}

func BenchmarkParallelSpread(b *testing.B) {
	for b.Loop() {
		Spread()
	}
}

func BenchmarkHiddenSleep(b *testing.B) {
	for b.Loop() {
		Sleep()
	}
}

func BenchmarkHiddenLock(b *testing.B) {
	var c Counter
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			c.Locked()
		}
	})
}

func BenchmarkHiddenSerial(b *testing.B) {
	for b.Loop() {
		Serial()
	}
}

func BenchmarkRare(b *testing.B) {
	for _, r := range []*Rare{
		{Percent: 5, Every: 300 * time.Millisecond},
		{Percent: 5, Every: 300 * time.Millisecond, Sleeps: true},
		{Percent: 7, Every: 4 * time.Millisecond},
		{Percent: 25, Every: 100 * time.Millisecond, Allocates: true},
		{Percent: 100, Every: 300 * time.Millisecond},
		{Percent: 400, Every: 300 * time.Millisecond, Sleeps: true},
	} {
		b.Run(fmt.Sprintf("%d%%,every=%v,sleeps=%v", r.Percent, r.Every, r.Sleeps), func(b *testing.B) {
			for b.Loop() {
				r.Call()
			}
		})
	}
}
