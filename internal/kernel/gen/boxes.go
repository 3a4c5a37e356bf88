package main

import (
	"math"
	"math/bits"
	"reflect"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/salvo-sim/salvo/internal/kernel"
)

// The passes that take one ray at a time, and a box to a lane. Neither stores
// at an address that depends on its result, so iterations overlap freely.

// blockAt addresses the block whose index is in b, and destroys b.
func blockAt(blocks Register, b GPVirtual) record {
	typ := reflect.TypeFor[kernel.Block]()
	SHLQ(U8(bits.TrailingZeros(uint(typ.Size()))), b)
	ADDQ(blocks, b)
	return record{b, typ}
}

// nearAt addresses Wave.Near[j].
func nearAt(w record, j Register) Mem {
	scaled := GP64()
	LEAQ(Mem{Base: j}.Idx(j, 1), scaled)
	ADDQ(scaled, scaled)
	return w.field("Near").Idx(scaled, 8)
}

// test takes as many blocks at once as a vector holds. Past the end of the
// work, that spare block is block 0 and its walker one that is not in use.
func test(v isa) {
	const lookAhead = 8 // blocks, enough to hide a miss in the second-level cache
	v.begin("test", "func(w *Wave, work int)")
	w := param[kernel.Wave]("w")
	blocks, next, work := w.pointer("Grid", "Blocks"), w.pointer("Grid", "Next"), Load(Param("work"), GP64())
	each := v.lanes / kernel.Lanes
	var upper mask
	if v.wide() {
		upper = v.intGreater(v.rows(zero()), v.bits(kernel.Lanes-1))
		MOVL(U32(0), w.at("WorkBlock", work))
		MOVL(U32(kernel.Column-1), w.at("WorkWalker", work))
	}
	nought, one, magnitude := v.bits(0), v.float(1), v.bits(signBit-1)
	loop(work, each, func(j Register) {
		var walkers, rays []Register
		var boxes []record
		for n := range each {
			ahead := blockAt(blocks, index(w.at("WorkBlock", j).Offset(4*(n+lookAhead))))
			for _, line := range []string{"UX", "CU", "HU", "Layers"} {
				PREFETCHT0(ahead.field(line))
			}
			a, b := index(w.at("WorkWalker", j).Offset(4*n)), index(w.at("WorkBlock", j).Offset(4*n))
			MOVL(index(Mem{Base: next}.Idx(b, 4)).As32(), w.at("Block", a))
			walkers, rays, boxes = append(walkers, a), append(rays, index(w.at("Ray", a))), append(boxes, blockAt(blocks, b))
		}
		spread := func(column string, rows []Register) vec {
			r := v.splat(w.at(column, rows[0]))
			if v.wide() {
				VBROADCASTSS(w.at(column, rows[1]), upper, r)
			}
			return r
		}
		box := func(field string) vec {
			r := v.vec()
			VMOVUPS(boxes[0].field(field), r.AsY())
			if v.wide() {
				VINSERTF64X4(U8(1), boxes[1].field(field), r, r)
			}
			return r
		}

		ux, uy := box("UX"), box("UY")
		dx, dy := spread("DX", rays), spread("DY", rays)
		du := v.addProduct(v.addProduct(v.float(kernel.Tiny), dx, ux), dy, uy)
		dv := v.subProduct(v.addProduct(v.float(kernel.Tiny), dy, ux), dx, uy)
		ox, oy := spread("OX", rays), spread("OY", rays)
		pu := v.subProduct(v.subProduct(box("CU"), ox, ux), oy, uy)
		pv := v.addProduct(v.subProduct(box("CV"), oy, ux), ox, uy)

		pad, near, far := spread("Pad", rays), nought, v.min(spread("Exit", walkers), one)
		clip := func(centre, d, half vec) {
			r := v.div(one, d)
			middle, reach, slowness := v.mul(centre, r), v.add(pad, half), v.and(r, magnitude)
			// The new value goes first, so that a NaN is passed over.
			near = v.max(v.subProduct(v.op(VMOVAPS, middle), reach, slowness), near)
			far = v.min(v.addProduct(middle, reach, slowness), far)
		}
		clip(pu, du, box("HU"))
		clip(pv, dv, box("HV"))

		met := v.compare(near, atMost, far)
		v.store(nearAt(w, j), v.pick(met, near, v.bits(math.MaxUint32)))
		lanes := v.maskBits(met)
		if v.wide() {
			MOVW(lanes.As16(), w.field("Met").Idx(j, 1))
		} else {
			MOVB(lanes.As8(), w.field("Met").Idx(j, 1))
		}
	})
	RET()
}

// least returns the smallest unsigned lane of a, in every lane.
func least(v isa, a vec) vec {
	halves := v.vec()
	VPERM2I128(U8(1), a, a, halves)
	a = v.op(VPMINUD, halves, a)
	a = v.op(VPMINUD, v.op(VPSHUFD, U8(0x4e), a), a)
	return v.op(VPMINUD, v.op(VPSHUFD, U8(0xb1), a), a)
}

func nominate(v isa) {
	v.begin("nominate", "func(w *Wave, finds int)")
	w := param[kernel.Wave]("w")
	blocks := w.pointer("Grid", "Blocks")
	nought, layers, lanes := v.bits(0), v.splat(w.field("Layers")), v.rows(zero())
	laneBits, ones := v.bits(kernel.Lanes-1), v.bits(math.MaxUint32)
	loop(Load(Param("finds"), GP64()), 1, func(k Register) {
		j := index(w.at("Listed", k))
		a, block := index(w.at("WorkWalker", j)), blockAt(blocks, index(w.at("WorkBlock", j)))
		i := index(w.at("Ray", a))

		// A lane that is missed, filtered out or ignored becomes all ones.
		matches := v.op(VPCMPEQD, nought, v.clear(layers, v.load(block.field("Layers"))))
		ignored := v.op(VPCMPEQD, block.field("Tag"), v.splat(w.at("Ignore", i)))
		near := v.or(v.or(ignored, nearAt(w, j)), v.xor(matches, ones))
		keys := v.or(v.clear(near, laneBits), lanes)
		first := least(v, keys)
		second := least(v, v.or(keys, v.op(VPCMPEQD, first, keys)))

		// Merge with what earlier blocks and planes gave.
		old := v.splat(w.at("Key", i))
		none := v.op(VPSRAD, U8(31), first)
		loser := v.clear(v.op(VPMINUD, second, v.op(VPMAXUD, old, first)), laneBits)
		exit := v.or(v.splat(w.at("Exit", a)), none)
		best := v.op(VPMINUD, old, first)
		tag := v.op(VPERMD, block.field("Tag"), first)
		put := func(m Mem, a vec) { VMOVSS(a.AsX(), m) }
		put(w.at("Bound", i), v.op(VPMINUD, v.op(VPMINUD, v.splat(w.at("Bound", i)), exit), loser))
		put(w.at("Nominee", i), v.pick(v.op(VPCMPEQD, old, best), v.splat(w.at("Nominee", i)), tag))
		put(w.at("Key", i), best)
		never := v.clear(v.float(kernel.Never), none)
		put(w.at("GapX", a), v.op(VPMAXUD, never, v.splat(w.at("GapX", a))))
		put(w.at("GapY", a), v.op(VPMAXUD, never, v.splat(w.at("GapY", a))))
	})
	RET()
}
