package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// The passes that take a ray, or a walker, to a lane.

// ends loads the ends of a vector of rays, each as two vectors of x, y pairs.
func ends(v isa, from, to Mem, i Register) (starts, ways [2]vec) {
	for half := range starts {
		pairs := func(column Mem) vec { return v.load(column.Idx(i, 8).Offset(4 * v.lanes * half)) }
		starts[half] = pairs(from)
		ways[half] = v.sub(pairs(to), starts[half])
	}
	return starts, ways
}

func aim(v isa) {
	v.begin("aim", "func(w *Wave, from, to []float32)")
	w := param[kernel.Wave]("w")
	from, to, rays := slice("from"), slice("to"), Load(Param("from").Len(), GP64())
	SHRQ(U8(1), rays)
	loop(rays, v.lanes, func(i Register) {
		starts, ways := ends(v, from, to, i)
		for half := range starts {
			v.storeZipped(w.field("Lines").Idx(doubled(i), 8).Offset(8*v.lanes*half), 2, starts[half], ways[half])
		}
		sum := func(pairs [2]vec) vec {
			x, y := v.unzip(v.abs(pairs[0]), v.abs(pairs[1]))
			return v.add(x, y)
		}
		radius, length := v.load(w.at("Radius", i)), sum(ways)
		size := v.add(sum(starts), v.add(length, v.add(radius, v.float(kernel.NearOrigin))))
		rounding := v.mul(size, v.float(kernel.Slack))
		v.storeZipped(w.field("Extras").Idx(i, 8), 1, v.add(radius, rounding), v.load(w.at("Ignore", i)))
		v.store(w.at("Margin", i), v.div(v.mul(rounding, v.float(kernel.MarginPads)), v.add(length, v.float(kernel.Tiny))))
	})
	finish()
}

func launch(v isa) {
	v.begin("launch", "func(w *Wave, from, to []float32, floors []uint8) (skipped int)")
	w := param[kernel.Wave]("w")
	from, to, floors, planes := slice("from"), slice("to"), slice("floors"), Mem{Base: w.pointer("Planes")}
	grid := func(name string) vec { return v.splat(w.field("Grid", name)) }
	skipped := zero()
	loop(Load(Param("floors").Len(), GP64()), v.lanes, func(i Register) {
		starts, ways := ends(v, from, to, i)
		x0, y0 := v.unzip(starts[0], starts[1])
		dx, dy := v.unzip(ways[0], ways[1])
		radius, length := v.load(w.at("Radius", i)), v.add(v.abs(dx), v.abs(dy))
		v.store(w.at("Ray", i), v.rows(i))
		v.store(w.at("Block", i), v.bits(0))
		v.store(w.at("Stop", i), v.load(w.at("Limit", i)))

		short := v.compare(v.mul(length, grid("PerUnit")), atMost, v.float(kernel.MaxCells))
		taken := v.both(short, v.compare(radius, atMost, grid("Reach")))
		CMPL(v.maskBits(taken).As32(), U32(1<<v.lanes-1))
		JEQ(LabelRef("allTaken"))
		v.pack(v.not(taken), skipped, func(put func(Mem, vec)) { put(w.field("Skipped"), v.rows(i)) })
		Label("allTaken")
		plane := planeOf(v, planes, floors.Idx(i, 1))

		axis := func(name string, origin, d vec) (cell vec) {
			at := v.mul(origin, grid("PerUnit"))
			floor := v.floor(at)
			backwards := v.compare(d, less, v.bits(0))
			gap := v.pick(backwards, v.sub(at, floor), v.sub(v.add(floor, v.float(1)), at))
			cells := v.addProduct(v.float(kernel.Tiny), v.abs(d), grid("PerUnit"))
			rate := v.div(v.pick(backwards, v.float(-1), v.float(1)), cells)
			v.store(w.at("Gap"+name, i), v.pick(taken, gap, v.float(kernel.Never)))
			v.store(w.at("Rate"+name, i), v.pick(taken, rate, v.float(1)))
			return v.op(VCVTTPS2DQ, floor)
		}
		cell := v.or(plane, v.and(axis("X", x0, dx), grid("MaskX")))
		cell = v.or(cell, v.and(v.op(VPMULLD, grid("Width"), axis("Y", y0, dy)), grid("MaskY")))
		v.store(w.at("Cell", i), v.pick(taken, cell, v.bits(0)))
	})
	Store(skipped, Return("skipped"))
	finish()
}

// planeOf looks up a vector of floors in kernel.Planes.
func planeOf(v isa, planes, floors Mem) vec {
	if !v.wide() {
		return v.gather(func(lane int) Mem {
			floor := GP64()
			MOVBLZX(floors.Offset(lane), floor.As32())
			return planes.Idx(floor, 4)
		})
	}
	floor, plane := v.op(VPMOVZXBD, floors), v.load(planes)
	VPERMT2D(planes.Offset(4*v.lanes), floor, plane)
	return plane
}

func crossings(v isa, w record, a Register) (x, y vec) {
	return v.mul(v.abs(w.at("RateX", a)), w.at("GapX", a)), v.mul(v.abs(w.at("RateY", a)), w.at("GapY", a))
}

// eachRow loops over the first n rows of padded columns. The lanes of live
// are those below n.
func eachRow(v isa, n Register, body func(i Register, rows vec, live mask)) {
	rows, end := v.rows(zero()), v.broadcast(n)
	loop(n, v.lanes, func(i Register) {
		body(i, rows, v.intGreater(end, rows))
		VPADDD(v.bits(uint32(v.lanes)), rows, rows)
	})
}

func look(v isa) {
	v.begin("look", "func(w *Wave, walkers int) (work int)")
	w := param[kernel.Wave]("w")
	cells, work := w.pointer("Grid", "Cells"), zero()
	walkers := Load(Param("walkers"), GP64())
	v.store(w.at("Cell", walkers), v.bits(0)) // lanes past the end read a cell too
	loop(walkers, v.lanes, func(a Register) { // a loop this short waits for many cache misses at once
		for lane := range v.lanes {
			cell := index(w.at("Cell", a).Offset(4 * lane))
			MOVL(index(Mem{Base: cells}.Idx(cell, 4)).As32(), w.at("First", a).Offset(4*lane))
		}
	})
	eachRow(v, walkers, func(a Register, rows vec, live mask) {
		first := w.at("First", a)
		block := v.load(w.at("Block", a))
		block = v.pick(v.isZero(block), first, block)
		x, y := crossings(v, w, a)
		behind := func(axis string) vec {
			const overlap = 0x1p-10 // of a cell, so that rounding leaves no gap between two
			return v.mul(v.abs(w.at("Rate"+axis, a)), v.sub(v.load(w.at("Gap"+axis, a)), v.float(1+overlap)))
		}
		v.pack(v.unless(live, v.isZero(block)), work, func(put func(Mem, vec)) {
			put(w.field("WorkWalker"), rows)
			put(w.field("WorkRay"), v.load(w.at("Ray", a)))
			put(w.field("WorkWord"), v.op(VPSLLD, U8(bits.TrailingZeros(kernel.BlockWords)), block))
			put(w.field("WorkEntry"), v.max(behind("X"), behind("Y")))
			put(w.field("WorkExit"), v.min(v.min(x, y), w.at("Stop", a)))
		})
	})
	Store(work, Return("work"))
	finish()
}

func advance(v isa) {
	v.begin("advance", "func(w *Wave, walkers int) (left int)")
	w := param[kernel.Wave]("w")
	left := zero()
	grid := func(name string) vec { return v.splat(w.field("Grid", name)) }
	eachRow(v, Load(Param("walkers"), GP64()), func(a Register, _ vec, live mask) {
		x, y := crossings(v, w, a)
		block, cell := v.load(w.at("Block", a)), v.load(w.at("Cell", a))
		leaving, xFirst := v.isZero(block), v.compare(x, less, y)
		stop := v.load(w.at("Stop", a))
		live = v.unless(live, v.both(leaving, v.compare(v.min(x, y), greater, stop)))

		rateX, rateY := v.load(w.at("RateX", a)), v.load(w.at("RateY", a))
		sign := v.op(VPSRAD, U8(31), v.pick(xFirst, rateX, rateY))
		stride := v.op(VPSUBD, sign, v.xor(v.pick(xFirst, v.bits(1), grid("Width")), sign))
		changed := v.and(v.xor(cell, v.op(VPADDD, stride, cell)), v.pick(xFirst, grid("MaskX"), grid("MaskY")))
		cell = v.pick(leaving, v.xor(cell, changed), cell)

		widen := func(name string, m mask) vec {
			gap := v.load(w.at(name, a))
			return v.pick(m, v.add(gap, v.float(1)), gap)
		}
		gapX, gapY := widen("GapX", v.both(leaving, xFirst)), widen("GapY", v.unless(leaving, xFirst))
		ray := v.load(w.at("Ray", a))
		v.pack(live, left, func(put func(Mem, vec)) {
			put(w.field("Ray"), ray)
			put(w.field("Cell"), cell)
			put(w.field("Block"), block)
			put(w.field("GapX"), gapX)
			put(w.field("GapY"), gapY)
			put(w.field("RateX"), rateX)
			put(w.field("RateY"), rateY)
			put(w.field("Stop"), stop)
		})
	})
	Store(left, Return("left"))
	finish()
}
