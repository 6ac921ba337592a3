package replay

import (
	"bytes"
	"io"
	"reflect"
	"regexp"
	"testing"
)

func vary[T any](value T, v Variation) T {
	return newCopier(&v).copyOf(reflect.ValueOf(&value).Elem()).Interface().(T)
}

func TestACopySharesOnlyWhatIsKnownByItsAddress(t *testing.T) {
	type node struct {
		next    *node
		data    []byte
		body    io.Reader
		err     error
		pattern *regexp.Regexp
	}
	original := &node{data: []byte("abc"), body: bytes.NewBufferString("text"), err: io.EOF, pattern: regexp.MustCompile("a")}
	original.next = original
	before := digestOf(reflect.ValueOf(original))
	made := newCopier(nil).copyOf(reflect.ValueOf(original)).Interface().(*node)
	if made == original || made.next != made || made.pattern != original.pattern || digestOf(reflect.ValueOf(made)) != before {
		t.Errorf("got %+v from %+v", made, original)
	}
	made.data[0] = 'x'
	if text, _ := io.ReadAll(made.body); string(text) != "text" || digestOf(reflect.ValueOf(original)) != before {
		t.Errorf("using the copy gave %q, and left the original as %+v", text, original)
	}
}

func TestVariantsKeepTheFormOfATextAndTheSignOfANumber(t *testing.T) {
	form := regexp.MustCompile(`^[0-9a-f]{4}-[A-Z][a-z]+, \p{Han}$`)
	seen := map[string]bool{}
	for seed := range uint64(100) {
		for _, way := range []Way{Light, Heavy, Mixed} {
			text := vary("f47a-Word, 世", Variation{Way: way, Seed: seed})
			if seen[text] = true; !form.MatchString(text) {
				t.Fatalf("way %d gives %q", way, text)
			}
		}
		if n := vary([2]int{3, -1000}, Variation{Way: Light, Seed: seed}); n[0] < 1 || n[0] == 3 || n[1] > -750 || n[1] < -1250 {
			t.Fatalf("got %v", n)
		}
	}
	if len(seen) < 150 {
		t.Errorf("only %d of 300 variants are distinct", len(seen))
	}
}

func TestTwoRepresentationsGetTheSameVariant(t *testing.T) {
	v := Variation{Way: Every, Seed: 4}
	asMap, asSlice := vary(map[string]bool{"alpha": true, "beta": true}, v), vary([]string{"beta", "alpha"}, v)
	if asSlice[0] == "beta" || !asMap[asSlice[0]] || !asMap[asSlice[1]] {
		t.Errorf("got %v and %v", asMap, asSlice)
	}
}

func TestOnlyTheOutermostCollectionIsResized(t *testing.T) {
	v := Variation{Way: Resized, Factor: 16, Seed: 1}
	if rows := vary([][]string{{"ab", "cd"}}, v); len(rows) != 16 || len(rows[15]) != 2 || len(rows[15][0]) != 2 {
		t.Errorf("got %q", rows)
	}
	if set := vary(map[int]bool{1: true, 2: true}, v); len(set) < 16 {
		t.Errorf("got %v", set)
	}
}
