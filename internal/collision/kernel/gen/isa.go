package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// An isa emits operations on vectors of 32-bit lanes. Each returns a new
// virtual register, and takes its operands in the order that Go writes them.
type isa struct {
	name  string
	lanes int
	data  *pool
	held  map[uint32]vec // constants in registers, which must not be changed
}

type (
	vec = VecVirtual
	// A mask is an opmask register on AVX-512 and a vector on AVX2.
	mask = Register
)

// Predicates of VCMPPS. All are false for NaN.
const (
	less    = 0x11
	atMost  = 0x12
	greater = 0x1e
)

const signBit = 1 << 31

func (v isa) wide() bool { return v.lanes == 16 }

// begin starts the function for one pass.
func (v isa) begin(pass, signature string) {
	TEXT(pass+v.name, NOSPLIT, signature)
	Pragma("noescape")
}

func (v isa) vec() vec {
	switch v.lanes {
	case 16:
		return ZMM()
	case 8:
		return YMM()
	}
	return XMM()
}

// op emits an instruction whose last operand is its result.
func (v isa) op(instruction func(...Op), operands ...Op) vec {
	r := v.vec()
	instruction(append(operands, r)...)
	return r
}

func (v isa) load(m Mem) vec        { return v.op(VMOVUPS, m) }
func (v isa) store(m Mem, a vec)    { VMOVUPS(a, m) }
func (v isa) splat(m Mem) vec       { return v.op(VBROADCASTSS, m) }
func (v isa) float(f float32) vec   { return v.bits(math.Float32bits(f)) }
func (v isa) add(a vec, b Op) vec   { return v.op(VADDPS, b, a) }
func (v isa) sub(a vec, b Op) vec   { return v.op(VSUBPS, b, a) }
func (v isa) mul(a vec, b Op) vec   { return v.op(VMULPS, b, a) }
func (v isa) div(a vec, b Op) vec   { return v.op(VDIVPS, b, a) }
func (v isa) and(a vec, b Op) vec   { return v.op(VANDPS, b, a) }
func (v isa) clear(a Op, b vec) vec { return v.op(VANDNPS, a, b) } // a &^ b
func (v isa) or(a vec, b Op) vec    { return v.op(VORPS, b, a) }
func (v isa) xor(a vec, b Op) vec   { return v.op(VXORPS, b, a) }
func (v isa) abs(a Op) vec          { return v.and(v.bits(signBit-1), a) }

func (v isa) bits(word uint32) vec {
	if r, ok := v.held[word]; ok {
		return r
	}
	return v.splat(v.data.table(word))
}

// holding loads constants once, before a loop, if there are registers to spare.
func (v isa) holding(words ...uint32) isa {
	held := map[uint32]vec{}
	for _, word := range words {
		if v.wide() {
			held[word] = v.bits(word)
		}
	}
	v.held = held
	return v
}

// min and max return b where either operand is NaN.
func (v isa) min(a vec, b Op) vec { return v.op(VMINPS, b, a) }
func (v isa) max(a vec, b Op) vec { return v.op(VMAXPS, b, a) }

// addProduct and subProduct change acc in place, by a*b.
func (v isa) addProduct(acc, a vec, b Op) vec { VFMADD231PS(b, a, acc); return acc }
func (v isa) subProduct(acc, a vec, b Op) vec { VFNMADD231PS(b, a, acc); return acc }

func (v isa) plusProduct(c, a vec, b Op) vec { return v.addProduct(v.op(VMOVAPS, c), a, b) }

func (v isa) floor(a vec) vec {
	const down = U8(9)
	if v.wide() {
		return v.op(VRNDSCALEPS, down, a)
	}
	r := v.vec()
	VROUNDPS(down, a, r)
	return r
}

// permute returns a[order(0)], a[order(1)], ….
func (v isa) permute(a Op, order func(lane int) int) vec {
	return v.op(VPERMPS, a, v.load(v.data.series(v.lanes, order)))
}

// unzip returns the even and the odd lanes of a followed by b.
func (v isa) unzip(a, b vec) (even, odd vec) {
	// VSHUFPS takes two lanes from a, then two from b, in each 128 bits.
	gather := func(lane int) int {
		source, n := lane/(v.lanes/2), lane%(v.lanes/2)
		return n/2*4 + source*2 + n%2
	}
	return v.permute(v.op(VSHUFPS, U8(0x88), b, a), gather), v.permute(v.op(VSHUFPS, U8(0xdd), b, a), gather)
}

// storeZipped stores two vectors: one or two lanes of a, as many of b, and so on.
func (v isa) storeZipped(m Mem, width int, a, b vec) {
	// The unpack instructions take the low or the high half of each 128 bits.
	scatter := func(lane int) int { return lane%4/2*(v.lanes/2) + lane/4*2 + lane%2 }
	a, b = v.permute(a, scatter), v.permute(b, scatter)
	for half, unpack := range [][]func(...Op){1: {VUNPCKLPS, VUNPCKHPS}, 2: {VUNPCKLPD, VUNPCKHPD}}[width] {
		v.store(m.Offset(4*v.lanes*half), v.op(unpack, b, a))
	}
}

// rows returns i, i+1, ….
func (v isa) rows(i Register) vec {
	return v.op(VPADDD, v.data.series(v.lanes, func(lane int) int { return lane }), v.broadcast(i))
}

func (v isa) broadcast(r Register) vec {
	x := XMM()
	VMOVQ(r, x)
	return v.op(VPBROADCASTD, x)
}

func (v isa) test(instruction func(...Op), operands ...Op) mask {
	m := mask(v.vec())
	if v.wide() {
		m = K()
	}
	instruction(append(operands, m)...)
	return m
}

func (v isa) compare(a vec, predicate int, b Op) mask { return v.test(VCMPPS, U8(predicate), b, a) }
func (v isa) intGreater(a vec, b Op) mask             { return v.test(VPCMPGTD, b, a) }
func (v isa) isZero(a Op) mask                        { return v.test(VPCMPEQD, a, v.bits(0)) }

func (v isa) logic(onVectors func(...Op), onOpmasks func(a, b, r Op), a, b mask) mask {
	if v.wide() {
		r := K()
		onOpmasks(a, b, r)
		return r
	}
	return v.op(onVectors, a, b)
}

func (v isa) both(a, b mask) mask   { return v.logic(VANDPS, KANDW, a, b) }
func (v isa) unless(a, b mask) mask { return v.logic(VANDNPS, KANDNW, a, b) } // a && !b

// pick returns a where m is set and b elsewhere.
func (v isa) pick(m mask, a Op, b vec) vec {
	r := v.vec()
	if v.wide() {
		VBLENDMPS(a, b, m, r)
	} else {
		VBLENDVPS(m, a, b, r)
	}
	return r
}

// maskBits returns m as a bit for each lane.
func (v isa) maskBits(m mask) GPVirtual {
	r := GP64()
	if v.wide() {
		KMOVW(m, r.As32())
	} else {
		VMOVMSKPS(m, r.As32())
	}
	return r
}

// assemble joins a vector from its 128-bit parts.
func (v isa) assemble(part func(n int) Op) vec {
	r := v.vec()
	// Write all of r first, or avo would keep its upper part alive from the top.
	switch first := part(0); {
	case IsMem(first) && v.lanes == 16:
		VBROADCASTF32X4(first, r)
	case IsMem(first) && v.lanes == 8:
		VBROADCASTF128(first, r)
	default:
		VXORPS(r, r, r)
		VMOVUPS(first, r.AsX())
	}
	for n := 1; n < v.lanes/4; n++ {
		if v.wide() {
			VINSERTF32X4(U8(n), part(n), r, r)
		} else {
			VINSERTF128(U8(n), part(n), r, r)
		}
	}
	return r
}

// gather loads each lane from its own address. It does so one by one: on AMD,
// and on Intel since the fix for Downfall, the gather instructions are slower.
func (v isa) gather(address func(lane int) Mem) vec {
	return v.assemble(func(n int) Op {
		x := XMM()
		VMOVD(address(4*n), x)
		for i := 1; i < 4; i++ {
			VPINSRD(U8(i), address(4*n+i), x, x)
		}
		return x
	})
}

// columns takes four values for each lane and returns them as four vectors.
func (v isa) columns(row func(lane int) Op) (c [4]vec) {
	var r [4]vec
	for i := range r {
		r[i] = v.assemble(func(n int) Op { return row(4*n + i) })
	}
	for i, interleave := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
		front, back := v.op(interleave, r[1], r[0]), v.op(interleave, r[3], r[2])
		c[2*i], c[2*i+1] = v.op(VSHUFPS, U8(0x44), back, front), v.op(VSHUFPS, U8(0xee), back, front)
	}
	return c
}

// pack lets emit append the lanes in m to any number of columns, at row count,
// and then adds their number to count. Lanes past those are overwritten too.
func (v isa) pack(m mask, count Register, emit func(put func(column Mem, a vec))) {
	set := v.maskBits(m)
	if v.wide() {
		emit(func(column Mem, a vec) {
			// Packing in place spares the instruction a false dependency.
			packed := v.op(VMOVAPS, a)
			VCOMPRESSPS(packed, m, packed)
			v.store(column.Idx(count, 4), packed)
		})
	} else {
		order := v.packing(set)
		emit(func(column Mem, a vec) { v.store(column.Idx(count, 4), v.op(VPERMPS, a, order)) })
	}
	POPCNTQ(set, set)
	ADDQ(set, count)
}

// packing returns, on AVX2, the lanes whose bits are set, and then some others.
func (v isa) packing(set Register) vec {
	table := GP64()
	LEAQ(v.data.packings(), table)
	return v.op(VPMOVZXBD, Mem{Base: table}.Idx(set, 8))
}
