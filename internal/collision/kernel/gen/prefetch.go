package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/reg"
)

const cacheLine = 64

// prefetchBytes needs no vector unit, so every amd64 can run it.
func prefetchBytes() {
	TEXT("prefetch", NOSPLIT, "func(memory []byte)")
	Pragma("noescape")
	memory := slice("memory")
	loop(Load(Param("memory").Len(), GP64()), cacheLine, func(i Register) { PREFETCHT0(memory.Idx(i, 1)) })
	RET()
}
