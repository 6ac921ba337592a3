package fixture

import "runtime"

type handle struct{ count *int }

func open() *handle {
	h := &handle{count: new(int)} // want "finalizers"
	runtime.SetFinalizer(h, func(*handle) {})
	return h
}

func Count() int { return *open().count }
