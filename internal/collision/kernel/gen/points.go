package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// The passes that take two points to a vector of float64, as x, y, x, y. They are
// for AVX2 alone, and fuse nothing: they must round exactly as their twins do.

func (v isa) double(f float64) vec {
	return v.op(VBROADCASTSD, v.data.table(uint32(math.Float64bits(f)), uint32(math.Float64bits(f)>>32)))
}

// sums gives both lanes of each point the sum of the two.
func (v isa) sums(a vec) vec { return v.op(VADDPD, v.op(VPERMILPD, U8(0b0101), a), a) }

func narrow(a vec) vec {
	r := XMM()
	VCVTPD2PSY(a, r)
	return r
}

func headings(v isa) {
	v.begin("headings", "func(directions []float32, speed, x, y float32)")
	directions, inherited := slice("directions"), XMM()
	VUNPCKLPS(Load(Param("y"), XMM()), Load(Param("x"), XMM()), inherited)
	VMOVDDUP(inherited, inherited)
	narrowSpeed := XMM()
	VBROADCASTSS(Load(Param("speed"), XMM()), narrowSpeed)
	speed := v.op(VCVTPS2PD, narrowSpeed)
	loop(Load(Param("directions").Len(), GP64()), 8, func(i Register) {
		at := func(half int) Mem { return directions.Idx(i, 4).Offset(16 * half) }
		first, second := v.op(VCVTPS2PD, at(0)), v.op(VCVTPS2PD, at(1))
		squares := v.vec() // of the four lengths, with the two vectors' side by side
		VHADDPD(v.op(VMULPD, second, second), v.op(VMULPD, first, first), squares)
		scales := v.op(VDIVPD, v.op(VSQRTPD, squares), speed)
		for half, direction := range []vec{first, second} {
			velocity := narrow(v.op(VMULPD, v.op(VPERMILPD, U8(0b1111*half), scales), direction))
			VADDPS(inherited, velocity, velocity)
			VMOVUPS(velocity, at(half))
		}
	})
	finish()
}

func lifts(v isa) {
	v.begin("lifts", "func(points, to, t, normals []float32)")
	points, to, t, normals := slice("points"), slice("to"), slice("t"), slice("normals")
	sign, share, least := v.double(math.Copysign(0, -1)), v.double(kernel.LiftShare), v.double(kernel.LeastLift)
	add := func(a, b vec) vec { return v.op(VADDPD, b, a) }
	mul := func(a, b vec) vec { return v.op(VMULPD, b, a) }
	loop(Load(Param("points").Len(), GP64()), 4, func(i Register) {
		twice := XMM()
		VMOVQ(t.Idx(i, 2), twice)
		VUNPCKLPS(twice, twice, twice)
		from, normal := v.op(VCVTPS2PD, points.Idx(i, 4)), v.op(VCVTPS2PD, normals.Idx(i, 4))
		way := mul(v.op(VSUBPD, from, v.op(VCVTPS2PD, to.Idx(i, 4))), v.op(VCVTPS2PD, twice))
		at := add(from, way)
		ofWay, ofPoint := v.clear(v.sums(mul(way, normal)), sign), v.sums(v.clear(mul(at, normal), sign))
		lift := add(mul(add(ofWay, ofPoint), share), least)
		VMOVUPS(narrow(add(at, mul(normal, lift))), points.Idx(i, 4))
	})
	finish()
}
