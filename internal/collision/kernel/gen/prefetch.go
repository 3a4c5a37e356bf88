package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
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

// A fetch emits the prefetches for row i+n of a list.
type fetch func(i Register, n int)

// fetching starts to fetch what the first rows of a list point to. The loop over the
// list must call the result for each row, to keep ahead. That reads past the last row.
//
// AVX-512 fetches for all rows at once, which is quicker on Zen 5, since many rows may
// point to one place. AVX2 keeps a little ahead, which is quicker on Zen 3.
func (v isa) fetching(rows Register, row fetch) (ahead fetch) {
	const (
		lookAhead = 32 // rows, enough to hide a miss in the second-level cache
		unrolled  = 4
	)
	first := rows
	ahead = func(Register, int) {}
	if !v.wide() {
		first = GP64()
		MOVQ(U32(lookAhead), first)
		CMPQ(rows, first)
		CMOVQLT(rows, first)
		ahead = func(i Register, n int) { row(i, n+lookAhead) }
	}
	loop(first, unrolled, func(i Register) {
		for n := range unrolled {
			row(i, n)
		}
	})
	return ahead
}
