package fixture

import "errors"

type lengths struct {
	count int
	each  []int
}

func FieldFilled(words []string) *lengths {
	out := &lengths{}
	for _, word := range words {
		out.count++
		out.each = append(out.each, len(word)) // want "give out.each a capacity of len(words)"
	}
	return out
}

type checked struct{ words []string }

func FieldChecked(words []string) (checked, error) {
	var out checked
	for _, word := range words {
		if word == "" {
			return checked{}, errors.New("empty")
		}
		out.words = append(out.words, word) // want "capacity of len(words), up to 1024"
	}
	return out, nil
}

type partial struct{ words []string }

func FieldLeavesEarly(words []string) *partial {
	out := new(partial)
	for _, word := range words {
		if word == "" {
			return out
		}
		out.words = append(out.words, word)
	}
	return out
}

type sifted struct{ words []string }

func FieldMayStayNil(words []string) sifted {
	out := sifted{}
	for _, word := range words {
		if word == "" {
			continue
		}
		out.words = append(out.words, word)
	}
	return out
}

type preset struct{ ns []int }

func FieldPreset(ns []int) preset {
	out := preset{ns: []int{1}}
	for _, n := range ns {
		out.ns = append(out.ns, n)
	}
	return out
}

type forked struct{ ns []int }

func FieldForked(ns []int) ([]int, []int) {
	out := forked{}
	for _, n := range ns {
		out.ns = append(out.ns, n) // want "may depend on the slice's capacity"
	}
	return append(out.ns, 1), append(out.ns, 2)
}
