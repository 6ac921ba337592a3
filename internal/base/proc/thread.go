package proc

import "runtime"

// OnLastThread runs f in a new goroutine, on a thread that ends when f returns. So f may restrict
// the thread for good.
//
// A child is killed when the thread that started it ends, and any thread may have started one. So
// those that have children are passed over, and held meanwhile so that they are not picked again.
func OnLastThread(f func()) {
	found := make(chan struct{})
	var try func()
	try = func() {
		runtime.LockOSThread()
		if !threadHasChildren() {
			close(found)
			f()
			return
		}
		go try()
		<-found
		runtime.UnlockOSThread()
	}
	go try()
}
