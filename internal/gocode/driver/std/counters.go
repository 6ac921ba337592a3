//go:build ignore

// This file joins package internal/coverage/cfile. It reads the counters of test coverage
// in memory, which package runtime/coverage will not do in a test binary.

package cfile

import (
	"internal/coverage"
	"internal/coverage/decodemeta"
	"internal/coverage/rtcov"
	"sync/atomic"
	"unsafe"
)

// whetFirstBlock is the number of each function's first block, by package and function.
var whetFirstBlock [][]uint32

// WhetBlocks visits all the blocks that have counters, in the order of their numbers.
func WhetBlocks(visit func(file string, from, to, statements uint32)) {
	whetFirstBlock = make([][]uint32, len(rtcov.Meta.List))
	var blocks uint32
	for i, blob := range rtcov.Meta.List {
		meta, err := decodemeta.NewCoverageMetaDataDecoder(unsafe.Slice(blob.P, blob.Len), true)
		for n := uint32(0); err == nil && n < meta.NumFuncs(); n++ {
			var function coverage.FuncDesc
			err = meta.ReadFunc(n, &function)
			whetFirstBlock[i] = append(whetFirstBlock[i], blocks)
			for _, unit := range function.Units {
				visit(function.Srcfile, unit.StLine, unit.EnLine, unit.NxStmts)
				blocks++
			}
		}
		if err != nil {
			panic("whet: read the coverage tables: " + err.Error())
		}
	}
}

// WhetDrain visits the blocks that have run since the last call.
func WhetDrain(visit func(block, count uint32)) {
	if whetFirstBlock == nil {
		WhetBlocks(func(string, uint32, uint32, uint32) {})
	}
	for _, blob := range getCovCounterList() {
		// Each function has a header and then its counters. All are zero until it first runs.
		words := unsafe.Slice((*atomic.Uint32)(unsafe.Pointer(blob.Counters)), blob.Len)
		for i := 0; i+coverage.FirstCtrOffset <= len(words); i++ {
			counters := int(words[i+coverage.NumCtrsOffset].Load())
			if counters == 0 {
				continue
			}
			pkg, function := int(words[i+coverage.PkgIdOffset].Load())-1, int(words[i+coverage.FuncIdOffset].Load())
			end := i + coverage.FirstCtrOffset + counters
			// A goroutine that a test left behind may be writing a header just now.
			if pkg < 0 || pkg >= len(whetFirstBlock) || function >= len(whetFirstBlock[pkg]) || end > len(words) {
				continue
			}
			for n := range counters {
				if counter := &words[end-counters+n]; counter.Load() > 0 {
					visit(whetFirstBlock[pkg][function]+uint32(n), counter.Swap(0))
				}
			}
			i = end - 1
		}
	}
}
