package fixture

import (
	"fmt"
	"os"
	"syscall"
)

type word = uint64

type header struct{ size int64 }

type record[T any] struct {
	length word
	name   string
	value  T
}

func handle() int { return 0 }

func otherTypes(w word, h *header, records []record[int], t syscall.Timeval) (texts []string) {
	fd, size := handle(), h.size
	for _, r := range records {
		texts = append(texts,
			fmt.Sprint(w),             // want "another type"
			fmt.Sprint(size+1),        // want "another type"
			fmt.Sprint(max(fd, 1)),    // want "another type"
			fmt.Sprint(r.length),      // want "another type"
			fmt.Sprintf("%x", t.Usec), // want "another type"
		)
	}
	return texts
}

func sameTypes(r record[int], h header, t syscall.Timeval) string {
	return fmt.Sprintln(r.name, r.value, int64(t.Sec), uint64(h.size), os.Getpid()) // want "without fmt"
}

func NoRune(s string) string {
	return fmt.Sprintf("%s%c", s, uint32(1<<31)) // want "no exact match"
}
