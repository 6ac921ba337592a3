package fixture

type Span struct{ From, To int }

func Present(key string) int {
	counts := map[string]int{"": 1, "a": 2}
	if _, ok := counts[key]; ok {
		return counts[key] // want "look up counts[key] once"
	}
	return -1
}

func Fields(n int) int {
	spans := map[int]Span{0: {1, 5}, 1: {2, 3}}
	return spans[n].To - spans[n].From // want "look up spans[n] once"
}

func Named(n int) string {
	names := map[int]string{0: "zero", 1: "i"}
	name := names[n]
	if len(name) > 2 {
		names[0] = ""
		return name
	}
	return names[n] + "?" // want "look up names[n] once"
}
