package store

var (
	Hits  int
	items = map[string]bool{}
)

func Put(key string) {
	items[key] = true // want items
}
