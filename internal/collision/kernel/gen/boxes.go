package main

import (
	"math"
	"math/bits"
	"reflect"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// A quads is the blocks that test has in hand, one to each 128 bits of a vector.
type quads struct {
	isa
	w      record
	j      Register // the first of them, in the work list
	blocks []record
}

// test takes a box to a lane, and so two or four blocks at once.
func test(v isa, name string, toLocal transform) {
	v.begin(name, "func(w *Wave, work int) (pairs int)")
	w := param[kernel.Wave]("w")
	blocks := w.pointer("Grid", "Blocks")
	work, listed := Load(Param("work"), GP64()), zero()

	// Fill up the last vector with the empty block, for a walker not in use.
	v.store(w.at("WorkWord", work), v.bits(0))
	v.store(w.at("WorkRay", work), v.bits(0))
	v.store(w.at("WorkWalker", work), v.bits(kernel.Column-1))
	v.store(w.at("WorkExit", work), v.float(-1))

	fetchAhead := v.fetching(work, func(j Register, n int) {
		prefetch(blockAt(blocks, index(w.at("WorkWord", j).Offset(4*n))))
	})

	v = v.holding(0, signBit-1, math.Float32bits(1), math.Float32bits(kernel.Tiny))
	loop(work, v.lanes/kernel.Lanes, func(j Register) {
		q := quads{isa: v, w: w, j: j}
		line, extra := q.rays()
		for n := range v.lanes / kernel.Lanes {
			fetchAhead(j, n)
			block := blockAt(blocks, q.work("WorkWord", n))
			MOVL(index(block.field("Next")).As32(), w.at("Block", q.work("WorkWalker", n)))
			q.blocks = append(q.blocks, block)
		}
		near, far := q.clip(toLocal(q, line), q.each(extra, 0), q.spread("WorkExit"))
		met := v.compare(v.max(q.spread("WorkEntry"), near), atMost, far)
		tags := q.assemble(func(n int) Op { return q.blocks[n].field("Tag") })
		met = v.unless(met, v.test(VPCMPEQD, tags, q.each(extra, 1)))
		if v.wide() {
			q.listPairs(met, tags, near, listed)
		} else {
			q.setAside(met, tags, near, listed)
		}
	})
	if !v.wide() {
		listed = packAside(v, w, listed)
	}
	Store(listed, Return("pairs"))
	finish()
}

// listPairs appends the lanes that are met to the wave's pairs.
func (q quads) listPairs(met mask, tags, near vec, pairs Register) {
	q.pack(met, pairs, func(put func(Mem, vec)) {
		put(q.w.field("PairWalker"), q.spread("WorkWalker"))
		put(q.w.field("PairTag"), tags)
		put(q.w.field("PairNear"), near)
	})
}

// setAside appends whole vectors to the columns of the pairs, if any lane is met, for packAside. On
// AVX2 a pack takes long. In a loop of its own it holds up no box test, and is spared most vectors.
func (q quads) setAside(met mask, tags, near vec, vectors Register) {
	first := firstLane(q.isa, vectors)
	q.store(q.w.at("PairTag", first), tags)
	q.store(q.w.at("PairNear", first), near)
	lanes := q.maskBits(met).As32()
	MOVL(q.j.(GPVirtual).As32(), q.w.at("AsideWork", vectors))
	MOVL(lanes, q.w.at("AsideLanes", vectors))
	countUnlessZero(lanes, vectors)
}

// packAside makes pairs, in place, of the vectors that setAside has kept.
func packAside(v isa, w record, vectors Register) (pairs GPVirtual) {
	pairs = zero()
	loop(vectors, 1, func(k Register) {
		work, lanes := index(w.at("AsideWork", k)), index(w.at("AsideLanes", k))
		first, order := firstLane(v, k), v.packing(lanes)
		block := v.op(VPSRLD, U8(bits.TrailingZeros(kernel.Lanes)), order)
		v.store(w.at("PairWalker", pairs), v.op(VPERMPS, w.at("WorkWalker", work), block))
		v.store(w.at("PairTag", pairs), v.op(VPERMPS, w.at("PairTag", first), order))
		v.store(w.at("PairNear", pairs), v.op(VPERMPS, w.at("PairNear", first), order))
		POPCNTQ(lanes, lanes)
		ADDQ(lanes, pairs)
	})
	return pairs
}

// firstLane returns the row at which a vector of a column starts.
func firstLane(v isa, vector Register) Register {
	row := GP64()
	MOVQ(vector, row)
	SHLQ(U8(bits.TrailingZeros(uint(v.lanes))), row)
	return row
}

// scan is test for the blocks of one ray.
func scan(v isa) {
	v.begin("scan", "func(s *Scan, blocks []Block) (entered uint32, tested int)")
	s, blocks := param[kernel.Scan]("s"), Load(Param("blocks").Base(), GP64())
	shapes, waiting := s.slice("Shapes"), GP64()
	MOVQ(s.field("Waiting"), waiting)
	queued := func(at Mem) record {
		word := index(at)
		SHLL(U8(bits.TrailingZeros(kernel.BlockWords)), word.As32())
		return blockAt(blocks, word)
	}
	const fetched = 4        // blocks, which most rays have no more than
	for j := range fetched { // all at once, each with the block that is likely to follow it
		block := queued(s.field("Queue").Offset(4 * j))
		for line := range 4 {
			PREFETCHT0(block.start.Offset(cacheLine * line))
		}
	}

	entered, tested, lanes := zero(), zero(), RCX // a shift takes its count from there
	XORL(ECX, ECX)
	line, atOnce := v.vec(), v.lanes/kernel.Lanes
	VBROADCASTF128(s.field("Probe", "Line"), line)
	Label("next")
	q := quads{isa: v}
	MOVL(U32(0), s.at("Queue", waiting)) // the empty block fills up the vector
	for n := range atOnce {
		q.blocks = append(q.blocks, queued(s.at("Queue", tested).Offset(4*n)))
	}
	ADDQ(U8(atOnce), tested)
	CMPQ(tested, waiting)
	CMOVQGT(waiting, tested)
	for _, block := range q.blocks {
		next := index(block.field("Next")).As32()
		MOVL(next, s.at("Queue", waiting))
		countUnlessZero(next, waiting)
	}
	q.prefetchShapes(shapes)
	near, far := q.clip(q.turned(line), v.splat(s.field("Probe", "Pad")), v.splat(s.field("Limit")))
	met := v.compare(near, atMost, far)
	tags := q.assemble(func(n int) Op { return q.blocks[n].field("Tag") })
	v.store(s.at("Tags", lanes), tags)
	v.store(s.at("Nears", lanes), near)
	set := v.maskBits(v.unless(met, v.test(VPCMPEQD, tags, v.splat(s.field("Ignore")))))
	SHLQ(CL, set)
	ORQ(set, entered)
	ADDQ(U8(v.lanes), lanes)
	CMPQ(lanes, U8(kernel.ScanBlocks*kernel.Lanes))
	JEQ(LabelRef("full"))
	CMPQ(tested, waiting)
	JLT(LabelRef("next"))
	Label("full")
	MOVQ(waiting, s.field("Waiting"))
	Store(entered.As32(), Return("entered"))
	Store(tested, Return("tested"))
	finish()
}

// A localRay is a ray along each box's own axes: the way to the centre, and one over the displacement.
type localRay struct{ pu, pv, ru, rv vec }

// A transform makes a localRay of a kernel.Line.
type transform func(q quads, line vec) localRay

func (q quads) turned(line vec) localRay {
	ux, uy := q.fields("UX", "UY")
	dx, dy := q.each(line, 2), q.each(line, 3)
	du := q.addProduct(q.plusProduct(q.float(kernel.Tiny), dx, ux), dy, uy)
	dv := q.subProduct(q.plusProduct(q.float(kernel.Tiny), dy, ux), dx, uy)
	ru, rv := q.div(q.float(1), du), q.div(q.float(1), dv)
	ox, oy := q.each(line, 0), q.each(line, 1)
	cu, cv := q.fields("CU", "CV")
	pu := q.subProduct(q.subProduct(cu, ox, ux), oy, uy)
	pv := q.addProduct(q.subProduct(cv, oy, ux), ox, uy)
	return localRay{pu, pv, ru, rv}
}

// upright is turned for boxes whose axis is (1, 0).
func (q quads) upright(line vec) localRay {
	inverse := q.div(q.float(1), q.add(line, q.float(kernel.Tiny)))
	cu, cv := q.fields("CU", "CV")
	return localRay{q.sub(cu, q.each(line, 0)), q.sub(cv, q.each(line, 1)), q.each(inverse, 2), q.each(inverse, 3)}
}

// clip is Probe.Enter. It returns where each box is entered, and where it is left or the exit comes.
func (q quads) clip(ray localRay, pad, exit vec) (near, far vec) {
	near, far = q.bits(0), exit
	slab := func(centre, r, half vec) {
		middle, reach, slowness := q.mul(centre, r), q.add(pad, half), q.abs(r)
		// The new value goes first, so that a NaN is passed over.
		near = q.max(q.subProduct(q.op(VMOVAPS, middle), reach, slowness), near)
		far = q.min(q.addProduct(middle, reach, slowness), far)
	}
	hu, hv := q.fields("HU", "HV")
	slab(ray.pu, ray.ru, hu)
	slab(ray.pv, ray.rv, hv)
	return near, far
}

// prefetchShapes fetches the line that each tag has in a table, unless that is nil.
func (q quads) prefetchShapes(shapes Mem) {
	TESTQ(shapes.Base, shapes.Base)
	JZ(LabelRef("fetched"))
	for _, block := range q.blocks {
		for lane := range kernel.Lanes {
			PREFETCHT0(segmentOf(shapes, block.field("Tag").Offset(4*lane)))
		}
	}
	Label("fetched")
}

func prefetch(block record) {
	PREFETCHT0(block.field("UX"))
	PREFETCHT0(block.field("HU"))
}

// blockAt addresses the block that starts at an 8-byte word.
func blockAt(blocks, word Register) record {
	return record{Mem{Base: blocks}.Idx(word, 8), reflect.TypeFor[kernel.Block]()}
}

func (q quads) work(column string, n int) GPVirtual { return index(q.w.at(column, q.j).Offset(4 * n)) }

// rays loads the Line and the Extra of each block's ray.
func (q quads) rays() (line, extra vec) {
	var rays []Register
	for n := range q.lanes / kernel.Lanes {
		rays = append(rays, q.work("WorkRay", n))
	}
	return q.assemble(func(n int) Op { return q.w.field("Lines").Idx(doubled(rays[n]), 8) }),
		q.assemble(func(n int) Op { return q.w.field("Extras").Idx(rays[n], 8) })
}

// fields loads two neighbouring fields of every block.
func (q quads) fields(first, second string) (vec, vec) {
	if !q.wide() {
		return q.assemble(func(n int) Op { return q.blocks[n].field(first) }),
			q.assemble(func(n int) Op { return q.blocks[n].field(second) })
	}
	var halves [2]vec
	for n := range halves {
		halves[n] = q.vec()
		VBROADCASTF64X4(q.blocks[2*n].field(first), halves[n])
		VINSERTF64X4(U8(1), q.blocks[2*n+1].field(first), halves[n], halves[n])
	}
	return q.op(VSHUFF32X4, U8(0x88), halves[1], halves[0]), q.op(VSHUFF32X4, U8(0xdd), halves[1], halves[0])
}

// each repeats one of every four lanes in all four.
func (q quads) each(a vec, lane int) vec { return q.op(VPSHUFD, U8(lane*0x55), a) }

// spread gives each block's lanes its value in a column of the work list.
func (q quads) spread(column string) vec {
	return q.permute(q.w.at(column, q.j), func(lane int) int { return lane / kernel.Lanes })
}
