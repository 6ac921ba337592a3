package fixture

type pair struct{ a, b int }

//go:noinline
func pick(n int, s string) any {
	return []any{n, s, pair{n, 1}, nil}[len(s)%4]
}

func Switch(n int, s string) any {
	x := pick(n, s)
	switch v := x.(type) {
	case string:
		if v != "" {
			return v // want "pass on x"
		}
	case pair:
		return []any{v, v.a}
	}
	return nil
}

func Hidden(n int, s string) (all []any) {
	x := pick(n, s)
	switch x := x.(type) {
	case int:
		all = append(all, x) // want "pass on boxed"
	}
	return all
}

func Asserted(n int, s string) map[string]any {
	x := pick(n, s)
	if p, ok := x.(pair); ok {
		return map[string]any{"pair": p} // want "pass on x"
	}
	return nil
}

func AfterTheCheck(n int, s string) (out struct{ V any }) {
	text, ok := pick(n, s).(string)
	if !ok {
		return out
	}
	out.V = text // want "pass on boxed"
	return out
}

func SourceChanges(n int, s string) any {
	x := pick(n, s)
	number := x.(int)
	x = "other"
	return []any{number, x} // want "pass on boxed"
}
