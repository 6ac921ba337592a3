// Package shapes has a comment that starts with "want" on each line with an
// opening. It gives the kind, and a part of the title or of the example.
package shapes

import (
	"bufio"
	"bytes"
	"container/heap"
	"container/list"
	js "encoding/json"
	"html/template"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"
)

func poolSlice(r io.Reader) string {
	buf := make([]byte, 4096) // want pool: buf := (*p)[:4096]
	n, _ := r.Read(buf)
	return string(buf[:n])
}

func poolBuffer(w io.Writer, s string) {
	var text bytes.Buffer // want pool: text.Reset()
	text.WriteString(s)
	out := bufio.NewWriterSize(w, 1<<16) // want pool: return bufio.NewWriterSize(nil, 1<<16)
	out.Write(text.Bytes())
}

var stash []byte

func keep(b []byte) { stash = b }

func poolNone(r io.Reader, n int) ([]byte, []byte) {
	returned, tiny := make([]byte, n), make([]byte, 8)
	r.Read(tiny)
	resliced := make([]byte, n)
	part := resliced[1:]
	stash = part
	passed := make([]byte, n)
	keep(passed)
	shared := make([]byte, n)
	go func() { shared[0]++ }()
	var text bytes.Buffer
	return returned, text.Bytes()
}

type server struct {
	dir   string
	zone  *time.Location
	users []user
	byID  []int
}

func (s *server) page(name string) {
	text, _ := os.ReadFile(filepath.Join(s.dir, name)) // want read-once: fileCache.Store(filepath.Join(s.dir, name), text)
	_, _ = time.LoadLocation("Asia/Tokyo")             // want read-once: sync.OnceValues(func() (*time.Location, error) {
	template.Must(template.ParseFiles("a.html"))       // want read-once: sync.OnceValue(func() *template.Template {
	_ = text
}

var once sync.Once

func (s *server) readOnceNone(path string) {
	_, _ = os.ReadFile(path)
	_, _ = os.ReadFile("/proc/stat")
	s.zone, _ = time.LoadLocation("Asia/Tokyo")
	once.Do(func() { _, _ = os.ReadFile("config") })
	_, _ = os.ReadFile("ignored") //whet:ignore
}

func angle(step int) float64 { return float64(step) * math.Pi / 16 }

func circle(scale float64, levels []uint8, n uint) (sum float64) {
	for step := range 32 {
		a := angle(step)
		sum += math.Sin(a) // want lookup-table: table[i] = math.Sin(angle(i))
		sum += math.Cos(a)
		sum += math.Tan(a * scale)
	}
	for i := range levels {
		sum += math.Log(float64(i))
	}
	return sum + math.Exp(float64(n&15)) // want lookup-table: only 16 inputs
}

func parity(b byte) (odd bool) { // want lookup-table: table[i] = parity(byte(i))
	for ; b != 0; b &= b - 1 {
		odd = !odd
	}
	return odd
}

func readsState(b byte) (n int) {
	for _, s := range stash {
		n += int(s ^ b)
	}
	return n
}

type gauge struct {
	sync.RWMutex
	level      uint32
	sum, count int
}

func (g *gauge) lower() {
	g.Lock() // want atomic: g.level.Add(^uint32(1 - 1))
	g.level--
	g.Unlock()
}

func (g *gauge) read() uint32 {
	g.RLock() // want atomic: return g.level.Load()
	defer g.RUnlock()
	return g.level
}

func (g *gauge) tick() {
	g.Lock()
	g.count++
	g.Unlock()
}

func (g *gauge) mean() int {
	g.Lock()
	defer g.Unlock()
	return g.sum / g.count
}

func spawn(jobs chan int, n int) {
	for job := range jobs {
		go angle(job) // want worker-pool: for job := range jobs { … }
	}
	for k := 0; k < n; k++ {
		go func() {}() // want worker-pool: for k := w * total / workers
	}
	for range runtime.NumCPU() {
		go func() {}()
	}
	for range 4 {
		go func() {}()
	}
}

func decode(data []byte) (u user) {
	_ = js.Unmarshal(data, &u) // want faster-json: try a faster JSON library
	return u
}

type cache struct {
	values map[string]any
	mixed  []any
	free   sync.Pool
	order  list.List
	queue  heap.Interface
}

func switched(v any) {
	switch v.(type) {
	}
}

func record(v any) { _ = v }

func (c *cache) box(key string, n int, b []byte) {
	c.values[key] = n // want boxing: values map[string]int
	c.mixed = append(c.mixed, n, key)
	record(key)           // want boxing: v string
	c.free.Put(b)         // want boxing: c.free.Get().(*[]byte)
	c.order.PushBack(n)   // want boxing: keep c.order in a []int
	heap.Push(c.queue, n) // want boxing: heap.Fix(c.queue
	c.free.Put(&b)
	switched(n)
	var local any = n
	_ = local
}

type user struct{ name string }

var few = []string{"a", "b"}

func has(names []string, name string) bool {
	for i := 0; i < len(names); i++ {
		if names[i] == name {
			return true
		}
	}
	return false
}

func (s *server) find(name string, wanted, known []string, rows [][]string) {
	_ = slices.IndexFunc(s.users, func(u user) bool { return name == u.name }) // want linear-search: usersIndex[x.name] = i
	for i, w := range wanted {
		_ = has(known, w)              // want linear-search: not by scanning known
		_ = slices.Contains(s.byID, i) // want linear-search: map[int]int
		_ = slices.Contains(few, w)
		_ = slices.Contains(stash, byte(i))
	}
	for _, row := range rows {
		_ = slices.Contains(row, name)
	}
	_ = slices.Contains(known, name)
}

type frame struct{ pixels [1024]byte }

func (f frame) first() byte { return f.pixels[0] }

func (f *frame) last() byte { return f.pixels[1023] }

func copies[T any](frames []frame, pair [64]T, u user) frame {
	for _, f := range frames { // copies f (frame, 1 KiB) on each iteration
		_ = f.last()
		_ = f.first() // copies f (frame, 1 KiB) as a receiver
	}
	one := frames[0] // copies frames[0] (frame, 1 KiB) by assignment
	pointer, _, _ := &frames[0], pair, u
	_ = len(one.pixels)
	_ = frame.first(*pointer) // copies *pointer (frame, 1 KiB) into a call
	return one                // copies one (frame, 1 KiB) as a result
}
