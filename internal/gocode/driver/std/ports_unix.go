//go:build ignore

// This file joins package testing/internal/testdeps. A closed TCP connection holds its
// port for up to a minute, so a repeated test that starts a server would use up all the
// machine's ports within seconds.

package testdeps

import (
	"runtime"
	"syscall"
	_ "unsafe" // for linkname
)

// netSocket is nil in a binary that lacks package net.
//
//go:linkname netSocket net.socketFunc
var netSocket func(family, kind, protocol int) (int, error)

// releasePortsAtOnce makes the process's connections skip the state TIME_WAIT.
func releasePortsAtOnce() {
	open := netSocket
	if open == nil {
		return
	}
	netSocket = func(family, kind, protocol int) (int, error) {
		const multipathTCP = 262 // which lacks the option below; package net then falls back on TCP
		if runtime.GOOS == "linux" && protocol == multipathTCP {
			return -1, syscall.EPROTONOSUPPORT
		}
		fd, err := open(family, kind, protocol)
		// Both options fail harmlessly where the socket is not for TCP.
		switch {
		case err != nil:
		case runtime.GOOS == "linux":
			const tcpLinger2 = 8 // with which the peer still gets all the data, and its end
			_ = syscall.SetsockoptInt(fd, syscall.IPPROTO_TCP, tcpLinger2, -1)
		default:
			_ = syscall.SetsockoptLinger(fd, syscall.SOL_SOCKET, syscall.SO_LINGER, &syscall.Linger{Onoff: 1})
		}
		return fd, err
	}
}
