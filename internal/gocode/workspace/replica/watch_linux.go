package replica

import (
	"encoding/binary"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// A watcher learns from inotify in which folders something was changed.
type watcher struct {
	fd      int
	folders map[int]string // by watch
	dirty   map[string]bool
	isBlind bool // a folder could not be watched, as when the system's limit is reached
	hasGap  bool // events were lost
}

func newWatcher() *watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	w := &watcher{fd: fd, folders: map[int]string{}, dirty: map[string]bool{}, isBlind: err != nil}
	if err == nil {
		runtime.AddCleanup(w, func(fd int) { unix.Close(fd) }, fd)
	}
	return w
}

func (w *watcher) watch(folder string) {
	// A write through a mapping shows only as the file is closed.
	const changes = unix.IN_ALL_EVENTS &^ (unix.IN_ACCESS | unix.IN_OPEN | unix.IN_CLOSE_NOWRITE)
	id, err := unix.InotifyAddWatch(w.fd, folder, changes|unix.IN_DONT_FOLLOW)
	w.folders[id], w.isBlind = folder, w.isBlind || err != nil
}

// touched returns the folders that have had events since the last forget.
func (w *watcher) touched() (folders []string, isKnown bool) {
	buffer := make([]byte, 16<<10)
	for {
		n, _ := unix.Read(w.fd, buffer) // it fails when there is no more
		if n <= 0 {
			return slices.Collect(maps.Keys(w.dirty)), !w.isBlind && !w.hasGap
		}
		for events := buffer[:n]; len(events) > 0; {
			var event unix.InotifyEvent
			size, _ := binary.Decode(events, binary.NativeEndian, &event) // the kernel gives whole events
			events = events[size+int(event.Len):]
			if folder, ok := w.folders[int(event.Wd)]; ok {
				w.dirty[folder] = true
			}
			w.hasGap = w.hasGap || event.Mask&unix.IN_Q_OVERFLOW != 0
		}
	}
}

// forget drops the events so far. It watches their folders anew, since one that was removed
// and made again may pass for the same, and has lost its watch.
func (w *watcher) forget() {
	folders, _ := w.touched()
	if w.hasGap {
		folders = slices.Collect(maps.Values(w.folders))
	}
	for _, folder := range folders {
		w.watch(folder)
	}
	clear(w.dirty)
	w.hasGap = false
}

// changeTime moves with every write, also where a program puts the other times back.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }
