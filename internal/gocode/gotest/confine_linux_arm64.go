package gotest

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

func olderCalls() []uint32 { return nil }
