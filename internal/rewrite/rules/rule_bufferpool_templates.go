package rules

// This file has the functions that buffer-pool adds. A pool has no New, and so no initial
// value: it works however early it is used. An initialiser that uses it still waits for its turn.

const getBufferTemplate = `// $name returns an empty buffer, from the pool if that has one.
func $name(pool *$sync.Pool) *$bytes.Buffer {
	if buf, ok := pool.Get().(*$bytes.Buffer); ok {
		return buf
	}
	return &$bytes.Buffer{}
}`

const putBufferTemplate = `// $name gives buf to the pool, unless it has grown large.
func $name(pool *$sync.Pool, buf *$bytes.Buffer) {
	if buf.Cap() <= 32<<10 {
		buf.Reset()
		pool.Put(buf)
	}
}`

const getBytesTemplate = `// $name returns a slice that starts with n zeros, from the pool if that has one.
func $name(pool *$sync.Pool, n int) *[]byte {
	if p, ok := pool.Get().(*[]byte); ok && 0 <= n && n <= len(*p) {
		used := (*p)[:n]
		for i := range used {
			used[i] = 0
		}
		return p
	}
	fresh := make([]byte, n)
	return &fresh
}`

const putBytesTemplate = `// $name gives a slice to the pool, unless it is large.
func $name(pool *$sync.Pool, p *[]byte) {
	if len(*p) <= 32<<10 {
		pool.Put(p)
	}
}`

// In the templates for streams, PKG is a package, KIND is Reader or Writer, and STREAM is r or w.

const getStreamTemplate = `// $name is PKG.NewKIND, with a buffer from the pool if that has one.
func $name(pool *$sync.Pool, STREAM $io.KIND) *$PKG.KIND {
	if pooled, ok := pool.Get().(*$PKG.KIND); ok {
		pooled.Reset(STREAM)
		return pooled
	}
	return $PKG.NewKIND(STREAM)
}`

const putStreamTemplate = `// $name parts STREAM from its stream, and gives it to the pool.
func $name(pool *$sync.Pool, STREAM *$PKG.KIND) {
	STREAM.Reset(nil)
	pool.Put(STREAM)
}`

const getUnlessBufferedTemplate = `// $name is bufio.NewKIND, with a buffer from the pool if STREAM has none.
func $name(pool *$sync.Pool, STREAM $io.KIND) *$bufio.KIND {
	if _, isBuffered := STREAM.(*$bufio.KIND); isBuffered {
		return $bufio.NewKIND(STREAM)
	}
	if pooled, ok := pool.Get().(*$bufio.KIND); ok {
		pooled.Reset(STREAM)
		return pooled
	}
	return $bufio.NewKIND(STREAM)
}`

const putUnlessBufferedTemplate = `// $name gives buffered to the pool, unless it is STREAM itself.
func $name(pool *$sync.Pool, buffered *$bufio.KIND, STREAM $io.KIND) {
	if STREAM != $io.KIND(buffered) {
		buffered.Reset(nil)
		pool.Put(buffered)
	}
}`
