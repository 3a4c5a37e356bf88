package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// move fuses nothing: it must round exactly as its twin does.
func move(v isa) {
	v.begin("move", "func(m *Motion, position, velocity, carry []float32) (strays bool)")
	m := param[kernel.Motion]("m")
	position, velocity, carry := slice("position"), slice("velocity"), slice("carry")
	rows, strays := Load(Param("position").Len(), GP64()), zero()
	SHRQ(U8(1), rows)
	loop(rows, v.lanes, func(i Register) {
		// A vector of rows is two vectors of x, y pairs.
		var squares [2]vec
		farthest := v.bits(0)
		for half := range squares {
			pairs := func(column Mem) Mem { return column.Idx(i, 8).Offset(4 * v.lanes * half) }
			twice := func(column string) vec {
				return v.permute(m.at(column, i), func(lane int) int { return (v.lanes*half + lane) / 2 })
			}
			at, speed := v.load(pairs(position)), v.load(pairs(velocity))
			d := v.mul(speed, twice("Travel"))
			by := v.add(d, pairs(carry))
			to := v.add(at, by)
			v.store(pairs(m.field("To")), to)
			v.store(pairs(m.field("Carry")), v.sub(by, v.sub(to, at)))
			v.store(pairs(m.field("Velocity")), v.mul(speed, twice("Keep")))
			squares[half] = v.mul(d, d)
			// As an integer, a NaN is larger than any number.
			farthest = v.op(VPMAXSD, v.op(VPMAXSD, v.abs(at), v.abs(to)), farthest)
		}
		x, y := v.unzip(squares[0], squares[1])
		v.store(m.at("Distance", i), v.op(VSQRTPS, v.add(x, y)))
		ORQ(v.maskBits(v.intGreater(farthest, v.float(kernel.Limit))), strays)
	})
	result := GP8()
	TESTQ(strays, strays)
	SETNE(result)
	Store(result, Return("strays"))
	RET()
}
