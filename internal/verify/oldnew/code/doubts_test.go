package code_test

import (
	"strings"
	"testing"

	"github.com/whet/whet/internal/verify/oldnew/codetest"
)

func TestDoubtsAreRaisedOnlyByWhatAnEditBrings(t *testing.T) {
	const declarations = `import ("crypto/rand"; "crypto/subtle"; "hash/crc32"; "io"; "math"; "reflect"; "sync"; "time")
+import weak "math/rand"
+var _ weak.Source
var (_ = crc32.Size; _ = math.Pi; _ = subtle.XORBytes)
var (seen map[uint32]string; shards [8]map[string]int; last struct{ sum uint32; text string })
var (mu sync.Mutex; byName map[string]int; byType map[reflect.Type]int; _ time.Time)
+var _, offset = time.Now().Zone()
+var started = time.Now()
func token(b []byte) { rand.Read(b) }
func mix(s string) (h uint32) { for i := range s { h ^= uint32(s[i]); h *= 16777619 }; return }
`
	for _, c := range []struct{ old, now, want string }{
		{"", `_ = uint(v) / 10`, "high bits"},
		{"", `w := v; if v < 0 { w = -v }; _ = int(w / 1000)`, "high bits"},
		{"", `if v < 1<<20 { _ = int(v) }`, ""},
		{"", `if v <= math.MaxInt { _ = int(v) }`, ""},
		{"", `_, _, _ = int(v%1000), int(v>>40), int(v)&7`, ""},
		{"", `q := v / 10; _ = int(v - q*10)`, ""},
		{"", `_ = s[int(v)]; _ = int(int64(len(s)) + 1)`, ""},
		{`_ = int(v)`, `w := v; _ = int(w)`, ""},
		{"", `n := 0; for i := 0; i < len(s) && i < 18; i++ { n = n*10 + int(s[i]) }; v = int64(n)`, "more digits"},
		{"", `n := 0; for i := 0; i < len(s) && i < 9; i++ { n = n*10 + int(s[i]) }; v = int64(n)`, ""},

		{"", `_ = seen[crc32.ChecksumIEEE(b)]`, "one hash"},
		{"", `h := mix(s); if last.sum == h { return }`, "one hash"},
		{"", `var h uint32; for _, c := range b { h = h<<5 + h + uint32(c) }; _ = seen[h]`, "one hash"},
		{"", `if seen[mix(s)] == s { return }`, ""},
		{"", `if last.sum == mix(s) && last.text == s { return }`, ""},
		{"", `_ = shards[mix(s)%8][s]`, ""},
		{"", `var k uint32; for _, c := range b[:4] { k = k<<8 | uint32(c) }; _ = seen[k]`, ""},

		{"", `k := s + reflect.TypeOf(out).Name(); _ = byName[k]`, "two types of one name"},
		{"", `_ = byType[reflect.TypeOf(out)]`, ""},
		{"", `if _, err := out.Write(b); err == nil { clear(byName) }; byName[s] = 1`, "evicts only if err == nil"},
		{"", `if _, err := out.Write(b); err == nil { clear(byName); byName[s] = 1 }`, ""},
		{"", `if len(byName) > 9 { clear(byName) }; byName[s] = 1`, ""},
		{"", `_ = seen[uint32(reflect.ValueOf(b).Pointer())]`, "its address"},
		{"", `v -= int64(offset)`, "now uses offset"},
		{"", `_ = time.Since(started)`, ""},
		{"", `mu.Lock(); defer mu.Unlock(); out.Write(b)`, "may deadlock"},
		{"", `mu.Lock(); io.WriteString(out, s); mu.Unlock()`, "may deadlock"},
		{"", `mu.Lock(); token(b); mu.Unlock(); out.Write(b)`, ""},
		{`mu.Lock(); out.Write(b); mu.Unlock()`, `mu.Lock(); out.Write(b[1:]); mu.Unlock()`, ""},

		{`token(b)`, `b[0] = 1`, "no longer draws"},
		{`rand.Read(b)`, `token(b)`, ""},
		{`token(b)`, `token(b[1:]); b[0] = byte(weak.Int())`, "now draws from math/rand"},
		{`_ = subtle.ConstantTimeCompare(b, []byte(s))`, `_ = string(b) == s`, "no longer compares"},
		{`_ = subtle.ConstantTimeCompare(b, []byte(s))`, `_ = b[0] == s[0] && subtle.ConstantTimeCompare(b, []byte(s)) == 1`, "b[0] == s[0]"},
		{`_ = subtle.ConstantTimeCompare(b, []byte(s))`, `_ = len(b) == len(s) && subtle.ConstantTimeCompare(b, []byte(s)) == 1`, ""},
	} {
		pair := codetest.Pair(t, declarations+"func F(v int64, s string, b []byte, out io.Writer) {\n-"+c.old+"\n+"+c.now+"\n}")
		var got string
		for _, doubt := range pair.Doubts(pair.New.Decl(codetest.Key("F"))) {
			got += doubt.What
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", c.now, got, c.want)
		}
	}
}
