package netcode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/salvo-sim/salvo"
)

// A coder writes values as bits, most significant first, or reads them. A
// format is one function that passes its fields to a coder, so the two
// directions cannot disagree. After its first error a coder reads only zeros.
type coder struct {
	data    []byte
	at      int // in bits
	reading bool
	err     error
}

func reader(data []byte) coder { return coder{data: data, reading: true} }

// reset makes c an empty writer, keeping its memory.
func (c *coder) reset() { *c = coder{data: c.data[:0]} }

var errCutShort = errors.New("cut short")

func (c *coder) fail(err error) {
	if c.err == nil {
		c.err = fmt.Errorf("bit %d: %w", c.at, err)
	}
	c.at = 8 * len(c.data)
}

// require fails a reader whose last values make no sense.
func (c *coder) require(ok bool, otherwise string) {
	if c.reading && !ok {
		c.fail(errors.New(otherwise))
	}
}

// done reports whether nothing but the zeros that pad the last byte is left.
func (c *coder) done() bool {
	left := 8*len(c.data) - c.at
	return left == 0 || left < 8 && c.data[len(c.data)-1]&(1<<left-1) == 0
}

// finish returns a reader's first error. Data left unread is one.
func (c *coder) finish() error {
	c.require(c.done(), "data follows the end")
	return c.err
}

// bits writes the low n bits of v and returns v, or reads n bits.
func (c *coder) bits(v uint64, n int) uint64 {
	if c.reading {
		return c.read(n)
	}
	if n > 56 { // with the last byte's, they would not fit in a word
		c.bits(v>>32, n-32)
		n = 32
	}
	last, used := c.at>>3, c.at&7
	word := v << (64 - n) >> used
	if used > 0 {
		word |= uint64(c.data[last]) << 56
	}
	c.at += n
	c.data = binary.BigEndian.AppendUint64(c.data[:last], word)[:(c.at+7)>>3]
	return v
}

func (c *coder) read(n int) (v uint64) {
	if n > 8*len(c.data)-c.at {
		c.fail(errCutShort)
		return 0
	}
	for n > 0 {
		left := 8 - c.at&7
		take := min(n, left)
		v = v<<take | uint64(c.data[c.at>>3]>>(left-take)&(1<<take-1))
		n, c.at = n-take, c.at+take
	}
	return v
}

// flag codes one bit, and returns it.
func (c *coder) flag(set bool) bool {
	var v uint64
	if set {
		v = 1
	}
	return c.bits(v, 1) == 1
}

// golomb codes a number up to most in the exponential Golomb code of an order.
func (c *coder) golomb(v uint64, order int, most uint64) uint64 {
	high := v>>order + 1
	zeros := bits.Len64(high) - 1
	if size := 2*zeros + 1 + order; !c.reading && size <= 64 {
		c.bits(v+1<<order, size)
		return v
	}
	if c.reading {
		for zeros = 0; zeros < 64 && c.read(1) == 0 && c.err == nil; {
			zeros++
		}
		high = 1<<zeros | c.read(zeros)
	} else {
		c.bits(0, zeros)
		c.bits(high, zeros+1)
	}
	v = (high-1)<<order | c.bits(v&(1<<order-1), order)
	if c.reading && (zeros == 64 || high-1 > most>>order || v > most) {
		c.fail(fmt.Errorf("a number is above its limit of %d", most))
		return 0
	}
	return v
}

type whole interface {
	~int | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

func fixed[T whole](c *coder, p *T, n int) { *p = T(c.bits(uint64(*p), n)) }

func number[T whole](c *coder, p *T, order int, most T) {
	*p = T(c.golomb(uint64(*p), order, uint64(most)))
}

// signed codes a number within ±most as 0, -1, 1, -2, 2 and so on.
func (c *coder) signed(v int64, order int, most uint64) int64 {
	u := c.golomb(uint64(v<<1^v>>63), order, 2*most)
	return int64(u>>1) ^ -int64(u&1)
}

// floats codes finite numbers, exactly.
func (c *coder) floats(values ...*float32) {
	for _, p := range values {
		*p = math.Float32frombits(uint32(c.bits(uint64(math.Float32bits(*p)), 32)))
		c.require(finite(*p), "a number is not finite")
	}
}

func finite(x float32) bool { return x >= -math.MaxFloat32 && x <= math.MaxFloat32 }

// optional codes a number that is usually zero.
func (c *coder) optional(p *float32) {
	if c.flag(math.Float32bits(*p) != 0) {
		c.floats(p)
	}
}

func (c *coder) vec(v *salvo.Vec) {
	c.optional(&v.X)
	c.optional(&v.Y)
}

// bytes codes a length, and then that many bytes from the next byte boundary.
// What it reads is part of the input, not a copy.
func (c *coder) bytes(b []byte, most int) []byte {
	n := len(b)
	number(c, &n, 4, most)
	start := (c.at + 7) / 8
	switch {
	case !c.reading:
		c.data = append(c.data, b...)
	case n > len(c.data)-start:
		c.fail(errCutShort)
		return nil
	default:
		b = c.data[start : start+n : start+n]
	}
	c.at = 8 * (start + n)
	return b
}

const maxName = 256

func (c *coder) name(p *string) {
	if b := c.bytes([]byte(*p), maxName); c.reading {
		*p = string(b)
	}
}
