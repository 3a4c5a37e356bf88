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

// A pair is a vector of points in float64.
type pair struct{ x, y vec }

// cross works in float64, so on half as many lanes. It fuses nothing: it must
// round exactly as kernel.Crossing does.
func cross(v isa) {
	v.begin("cross", "func(w *Wave, segments []Segment, from, to []float32, pairs int)")
	w := param[kernel.Wave]("w")
	segments, from, to := slice("segments"), slice("from"), slice("to")
	half := isa{lanes: v.lanes / 2, data: v.data}
	add := func(a, b vec) vec { return v.op(VADDPD, b, a) }
	sub := func(a, b vec) vec { return v.op(VSUBPD, b, a) }
	mul := func(a, b vec) vec { return v.op(VMULPD, b, a) }
	minus := func(a, b pair) pair { return pair{sub(a.x, b.x), sub(a.y, b.y)} }
	area := func(a, b pair) vec { return sub(mul(a.x, b.y), mul(a.y, b.x)) }
	square := func(a pair) vec { return add(mul(a.x, a.x), mul(a.y, a.y)) }
	points := func(row func(lane int) Op) (a, b pair) {
		c := half.columns(row)
		return pair{v.op(VCVTPS2PD, c[0]), v.op(VCVTPS2PD, c[1])}, pair{v.op(VCVTPS2PD, c[2]), v.op(VCVTPS2PD, c[3])}
	}

	pairs := Load(Param("pairs"), GP64())
	fetchAhead := v.fetching(pairs, func(k Register, n int) {
		PREFETCHT0(segmentOf(segments, w.at("PairTag", k).Offset(4*n)))
	})
	loop(pairs, half.lanes, func(k Register) {
		for lane := range half.lanes {
			fetchAhead(k, lane)
		}
		ray := func(lane int) Register { return index(w.at("Ray", index(w.at("PairWalker", k).Offset(4*lane)))) }
		a, b := points(func(lane int) Op { return segmentOf(segments, w.at("PairTag", k).Offset(4*lane)) })
		p, q := points(func(lane int) Op {
			i, ends := ray(lane), XMM()
			VMOVQ(from.Idx(i, 8), ends)
			VMOVHPS(to.Idx(i, 8), ends, ends)
			return ends
		})
		e, d, away := minus(b, a), minus(q, p), minus(p, a)

		side, across, along := area(away, e), area(e, d), area(away, d)
		size := add(add(square(e), square(d)), square(away))
		least := v.op(VMINPD, mul(side, sub(across, side)), mul(along, sub(across, along)))
		margin, sign := mul(mul(size, size), v.double(kernel.Margin)), v.double(math.Copysign(0, -1))
		crosses := v.test(VCMPPD, U8(greater), margin, least)
		misses := v.test(VCMPPD, U8(less), v.xor(margin, sign), least)
		t, missed := v.op(VDIVPD, v.clear(across, sign), side), v.double(kernel.Missed)
		if v.wide() {
			VMOVAPD_Z(t, crosses, t)
			VMOVAPD(missed, misses, t)
			half.store(w.at("PairT", k), half.op(VCVTPD2PS, t))
		} else {
			half.store(w.at("PairT", k), narrow(v.or(v.and(t, crosses), v.and(missed, misses))))
		}
	})
	finish()
}

// segmentOf addresses the kernel.Segment whose index is at an address.
func segmentOf(segments, tagAt Mem) Mem {
	tag := index(tagAt)
	SHLL(U8(bits.TrailingZeros(uint(reflect.TypeFor[kernel.Segment]().Size()))), tag.As32())
	return segments.Idx(tag, 1)
}
