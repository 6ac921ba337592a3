package fixture

import "sync"

var (
	queueLock sync.Mutex
	queue     = []int{1, 2, 3}
)

func enqueue(n int) {
	queueLock.Lock()
	defer queueLock.Unlock()
	queue = append(queue, n)
}

func LockedInside() []int {
	all := []int{}
	for range 4 {
		queueLock.Lock()
		for _, n := range queue {
			all = append(all, n)
		}
		queueLock.Unlock()
	}
	return all
}

func lockQueue() int {
	queueLock.Lock()
	return 1
}

func LockedByInit() []int {
	all := []int{}
	for i := lockQueue(); i < len(queue); i++ {
		all = append(all, queue[i])
	}
	queueLock.Unlock()
	return all
}

func UnlockedInside(counts map[int]int) (all []int) {
	queueLock.Lock()
	defer queueLock.Unlock()
	for _, n := range counts {
		queueLock.Unlock()
		if n > 0 {
			all = append(all, n) // want "capacity of len(counts)"
		}
		queueLock.Lock()
	}
	return all
}
