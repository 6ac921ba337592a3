//go:build !linux

package replica

import "io/fs"

// A watcher says which folders were touched. Only that of Linux knows.
type watcher struct{}

func newWatcher() *watcher { return &watcher{} }

func (*watcher) watch(string) {}

func (*watcher) touched() (folders []string, isKnown bool) { return nil, false }

func (*watcher) forget() {}

func changeTime(fs.FileInfo) int64 { return 0 }
