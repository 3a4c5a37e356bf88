package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A pool collects the read-only constants of all passes in one symbol.
type pool struct {
	words   []uint32
	offsets map[string]int
}

func newPool() *pool { return &pool{offsets: map[string]int{}} }

// table returns the address of the given words.
func (p *pool) table(words ...uint32) Mem {
	key := fmt.Sprint(words)
	if _, ok := p.offsets[key]; !ok {
		p.offsets[key] = 4 * len(p.words)
		p.words = append(p.words, words...)
	}
	return NewDataAddr(NewStaticSymbol("constants"), p.offsets[key])
}

// series returns the address of f(0), f(1), … f(n-1).
func (p *pool) series(n int, f func(i int) int) Mem {
	words := make([]uint32, n)
	for i := range words {
		words[i] = uint32(f(i))
	}
	return p.table(words...)
}

// packings returns a table that gives, for each 8-bit mask, the indexes of
// its set bits as eight bytes.
func (p *pool) packings() Mem {
	var words []uint32
	for mask := range 256 {
		var packed uint64
		for lane := 7; lane >= 0; lane-- {
			if mask>>lane&1 != 0 {
				packed = packed<<8 | uint64(lane)
			}
		}
		words = append(words, uint32(packed), uint32(packed>>32))
	}
	return p.table(words...)
}

func (p *pool) emit() {
	GLOBL("constants", RODATA|NOPTR)
	p.words = append(p.words, 0) // to fill the last pair
	for i := 0; i+1 < len(p.words); i += 2 {
		DATA(4*i, U64(uint64(p.words[i+1])<<32|uint64(p.words[i])))
	}
}
