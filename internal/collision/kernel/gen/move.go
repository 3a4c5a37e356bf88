package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// The passes of a kernel.Motion. They fuse nothing: they must round exactly as their twins do.

// fields loads a vector of rows of 16 bytes, from row i on, as four vectors.
func (v isa) fields(column Mem, i Register) [4]vec {
	first := column.Idx(doubled(i), 8)
	return v.columns(func(lane int) Op { return first.Offset(16 * lane) })
}

// inSet addresses the bits of a kernel.Rows from row i on.
func inSet(set Mem, i Register) Mem {
	offset := GP64()
	MOVQ(i, offset)
	SHRQ(U8(3), offset)
	return set.Idx(offset, 1)
}

// storeSet writes a mask to a kernel.Rows, from row i on.
func (v isa) storeSet(set Mem, i Register, m mask) {
	if v.wide() {
		KMOVW(m, inSet(set, i))
	} else {
		MOVB(v.maskBits(m).As8(), inSet(set, i))
	}
}

// splatSet gives every lane the bits of a kernel.Rows for the vector at row i. It reads no others, since the set may end there.
func (v isa) splatSet(set Mem, i Register) vec {
	word := GP64()
	if v.wide() {
		MOVWLZX(inSet(set, i), word.As32())
	} else {
		MOVBLZX(inSet(set, i), word.As32())
	}
	return v.broadcast(word)
}

func (v isa) not(m mask) mask { return v.unless(v.isZero(v.bits(0)), m) }

func survey(v isa) {
	v.begin("survey", "func(m *Motion, rows int)")
	m := param[kernel.Motion]("m")
	flights, lives, penetrations := m.slice("Flights"), m.slice("Lives"), m.slice("Penetration")
	loop(Load(Param("rows"), GP64()), v.lanes, func(i Register) {
		flight := v.fields(flights, i)
		counts, status := flight[2], flight[3]
		tuning := v.and(counts, v.bits(math.MaxUint16))
		v.store(m.at("Tuning", i).Offset(4), tuning)
		v.storeZipped(m.field("Carry").Idx(i, 8), 1, flight[0], flight[1])
		has := func(name string) mask { return v.intGreater(v.and(status, v.splat(m.field(name))), v.bits(0)) }
		v.storeSet(m.field("Marked"), i, has("MarkedStatus"))
		strong := v.compare(v.load(penetrations.Idx(i, 4)), greater, v.float(kernel.UsualCost))
		spent := v.test(VPCMPEQD, counts, tuning)
		v.storeSet(m.field("Piercing"), i, v.both(strong, spent))
		v.storeSet(m.field("Bouncing"), i, v.not(spent))

		life := v.fields(lives, i)
		spans := v.both(v.isZero(v.abs(life[0])), v.compare(life[1], greater, v.float(1)))
		v.storeSet(m.field("Odd"), i, v.not(v.unless(spans, has("OddStatus"))))
		v.storeSet(m.field("Retuned"), i, v.not(v.test(VPCMPEQD, m.at("Tuning", i), tuning)))
	})
	finish()
}

// twice gives both parts of each point in half a vector of rows its value in a column.
func (v isa) twice(column Mem, half int) vec {
	return v.permute(column, func(lane int) int { return (v.lanes*half + lane) / 2 })
}

func move(v isa) {
	v.begin("move", "func(m *Motion, rows int)")
	m := param[kernel.Motion]("m")
	position, velocity := m.slice("Position"), m.slice("Velocity")
	lives, floors := m.slice("Lives"), m.slice("Floors")
	loop(Load(Param("rows"), GP64()), v.lanes, func(i Register) {
		// A vector of rows is two vectors of x, y pairs.
		var ways, speeds, sizes [2]vec
		for half := range 2 {
			pairs := func(column Mem) Mem { return column.Idx(i, 8).Offset(4 * v.lanes * half) }
			at, speed := v.load(pairs(position)), v.load(pairs(velocity))
			d, arrival := v.mul(speed, v.twice(m.at("Travel", i), half)), v.mul(speed, v.twice(m.at("Keep", i), half))
			by := v.add(d, pairs(m.field("Carry")))
			to := v.add(at, by)
			v.store(pairs(m.field("To")), to)
			v.store(pairs(m.field("Carry")), v.sub(by, v.sub(to, at)))
			v.store(pairs(m.field("Arrival")), arrival)
			ways[half], speeds[half] = v.mul(d, d), v.mul(arrival, arrival)
			// As an integer, a NaN is larger than any number.
			sizes[half] = v.op(VPMAXSD, v.abs(at), v.abs(to))
		}
		sum := func(squares [2]vec) vec {
			x, y := v.unzip(squares[0], squares[1])
			return v.add(x, y)
		}
		distance := v.op(VSQRTPS, sum(ways))
		v.store(m.at("Distance", i), distance)

		goesOn := v.both(v.compare(distance, greater, v.bits(0)), v.compare(sum(speeds), greater, v.float(kernel.StillSquared)))
		x, y := v.unzip(sizes[0], sizes[1])
		goesOn = v.unless(goesOn, v.intGreater(v.op(VPMAXSD, x, y), v.float(kernel.Inland)))
		goesOn = v.unless(goesOn, v.intGreater(v.op(VPMOVZXBD, floors.Idx(i, 1)), v.bits(uint32(kernel.TopFloor))))
		life := v.fields(lives, i)
		goesOn = v.both(goesOn, v.compare(v.add(life[2], distance), less, life[3]))
		v.storeSet(m.field("Cut"), i, v.not(goesOn))
	})
	finish()
}

// land rewrites every row, with what it had or with what is new. Masked stores are slow on AMD.
func land(v isa) {
	v.begin("land", "func(m *Motion, set *Rows, rows int)")
	m, set := param[kernel.Motion]("m"), Mem{Base: Load(Param("set"), GP64())}
	position, velocity := m.slice("Position"), m.slice("Velocity")
	lives, flights := m.slice("Lives"), m.slice("Flights")
	loop(Load(Param("rows"), GP64()), v.lanes, func(i Register) {
		chosen := v.splatSet(set, i)
		// put writes one of the vectors that the rows fill, at a width in lanes, but only some lanes of each.
		put := func(column Mem, width, part, written int, fresh func(old vec) vec) {
			bit := v.data.series(v.lanes, func(lane int) int {
				return kernel.OneIf(lane%width < written) << ((part*v.lanes + lane) / width)
			})
			at := column.Offset(4 * v.lanes * part)
			old := v.load(at)
			v.store(at, v.pick(v.isZero(v.and(chosen, bit)), old, fresh(old)))
		}
		for half := range 2 {
			result := func(name string) func(vec) vec {
				return func(vec) vec { return v.load(m.field(name).Idx(i, 8).Offset(4 * v.lanes * half)) }
			}
			put(position.Idx(i, 8), 2, half, 2, result("To"))
			put(velocity.Idx(i, 8), 2, half, 2, result("Arrival"))
		}
		twice := doubled(i)
		for quarter := range 4 {
			row := func(lane int) int { return (quarter*v.lanes + lane) / 4 }
			only := func(field int, a vec) vec {
				return v.and(a, v.data.series(v.lanes, func(lane int) int { return -kernel.OneIf(lane%4 == field) }))
			}
			put(flights.Idx(twice, 8), 4, quarter, 2, func(vec) vec {
				carries := m.field("Carry").Idx(i, 8).Offset(4 * v.lanes * (quarter / 2))
				return v.permute(carries, func(lane int) int { return (2*row(lane) + lane%2) % v.lanes })
			})
			put(lives.Idx(twice, 8), 4, quarter, 3, func(life vec) vec {
				wait := v.op(VPSHUFD, U8(0), life)
				spent := v.or(only(0, wait), only(1, v.sub(v.float(1), wait)))
				return v.add(v.sub(life, spent), only(2, v.permute(m.at("Distance", i), row)))
			})
		}
	})
	finish()
}

// list is for AVX2 alone: a byte of the set picks its rows from a table.
func list(v isa) {
	v.begin("list", "func(dst []int32, rows Rows, first int32)")
	dst, set := slice("dst"), GP64()
	firstWord, err := Param("rows").Index(0).Resolve()
	if err != nil {
		panic(err)
	}
	LEAQ(firstWord.Addr, set)
	first, bytes := zero(), GP64()
	Load(Param("first"), first.As32())
	base, stride, count := v.broadcast(first), v.bits(uint32(v.lanes)), zero()
	MOVQ(U32(kernel.Batch/v.lanes), bytes)
	loop(bytes, 1, func(i Register) {
		chosen := GP64()
		MOVBLZX(Mem{Base: set}.Idx(i, 1), chosen.As32())
		v.store(dst.Idx(count, 4), v.op(VPADDD, base, v.packing(chosen)))
		VPADDD(stride, base, base)
		POPCNTQ(chosen, chosen)
		ADDQ(chosen, count)
	})
	finish()
}
