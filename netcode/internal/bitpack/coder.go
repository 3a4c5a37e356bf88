// Package bitpack reads and writes the values of the wire format, bit by bit.
package bitpack

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/salvo-sim/salvo/spatial"
)

// A Coder writes values as bits, most significant first, or reads them. A
// format is one function that passes its fields to a coder, so the two
// directions cannot disagree. After its first error a coder reads only zeros.
type Coder struct {
	Data    []byte
	At      int // in bits
	Reading bool
	Version Version
	Err     error
}

// Reader returns a Coder that reads data. The zero Coder writes version 1.
func Reader(data []byte, v Version) Coder { return Coder{Data: data, Reading: true, Version: v} }

// Reset makes c an empty writer, keeping its memory.
func (c *Coder) Reset(v Version) { *c = Coder{Data: c.Data[:0], Version: v} }

var errCutShort = errors.New("cut short")

// Fail records an error at the current place, unless there is one already.
func (c *Coder) Fail(err error) {
	if c.Err == nil {
		c.Err = fmt.Errorf("bit %d: %w", c.At, err)
	}
	c.At = 8 * len(c.Data)
}

// Require fails a reader whose last values make no sense.
func (c *Coder) Require(ok bool, otherwise string) {
	if c.Reading && !ok {
		c.Fail(errors.New(otherwise))
	}
}

// Done reports whether nothing but the zeros that pad the last byte is left.
func (c *Coder) Done() bool {
	left := 8*len(c.Data) - c.At
	return left == 0 || left < 8 && c.Data[len(c.Data)-1]&(1<<left-1) == 0
}

// Finish returns a reader's first error. Data left unread is one.
func (c *Coder) Finish() error {
	c.Require(c.Done(), "data follows the end")
	return c.Err
}

// Bits writes the low n bits of v and returns v, or reads n bits.
func (c *Coder) Bits(v uint64, n int) uint64 {
	if c.Reading {
		return c.read(n)
	}
	if n > 56 { // with the last byte's, they would not fit in a word
		c.Bits(v>>32, n-32)
		n = 32
	}
	last, used := c.At>>3, c.At&7
	word := v << (64 - n) >> used
	if used > 0 {
		word |= uint64(c.Data[last]) << 56
	}
	c.At += n
	c.Data = binary.BigEndian.AppendUint64(c.Data[:last], word)[:(c.At+7)>>3]
	return v
}

func (c *Coder) read(n int) (v uint64) {
	if n > 8*len(c.Data)-c.At {
		c.Fail(errCutShort)
		return 0
	}
	for n > 0 {
		left := 8 - c.At&7
		take := min(n, left)
		v = v<<take | uint64(c.Data[c.At>>3]>>(left-take)&(1<<take-1))
		n, c.At = n-take, c.At+take
	}
	return v
}

// Flag codes one bit, and returns it.
func (c *Coder) Flag(set bool) bool {
	var v uint64
	if set {
		v = 1
	}
	return c.Bits(v, 1) == 1
}

// Golomb codes a number up to most in the exponential Golomb code of an order.
func (c *Coder) Golomb(v uint64, order int, most uint64) uint64 {
	high := v>>order + 1
	zeros := bits.Len64(high) - 1
	if size := 2*zeros + 1 + order; !c.Reading && size <= 64 {
		c.Bits(v+1<<order, size)
		return v
	}
	if c.Reading {
		for zeros = 0; zeros < 64 && c.read(1) == 0 && c.Err == nil; {
			zeros++
		}
		high = 1<<zeros | c.read(zeros)
	} else {
		c.Bits(0, zeros)
		c.Bits(high, zeros+1)
	}
	v = (high-1)<<order | c.Bits(v&(1<<order-1), order)
	if c.Reading && (zeros == 64 || high-1 > most>>order || v > most) {
		c.Fail(fmt.Errorf("a number is above its limit of %d", most))
		return 0
	}
	return v
}

// An Integer is a type whose values are coded from zero up.
type Integer interface {
	~int | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Fixed codes a number in n bits.
func Fixed[T Integer](c *Coder, p *T, n int) { *p = T(c.Bits(uint64(*p), n)) }

// Number codes a number as [Coder.Golomb] does.
func Number[T Integer](c *Coder, p *T, order int, most T) {
	*p = T(c.Golomb(uint64(*p), order, uint64(most)))
}

// Signed codes a number within ±most as 0, -1, 1, -2, 2 and so on.
func (c *Coder) Signed(v int64, order int, most uint64) int64 {
	u := c.Golomb(uint64(v<<1^v>>63), order, 2*most)
	return int64(u>>1) ^ -int64(u&1)
}

// Floats codes finite numbers, exactly.
func (c *Coder) Floats(values ...*float32) {
	for _, p := range values {
		*p = math.Float32frombits(uint32(c.Bits(uint64(math.Float32bits(*p)), 32)))
		c.Require(math.Abs(float64(*p)) <= math.MaxFloat32, "a number is not finite")
	}
}

// Optional codes a number that is usually zero.
func (c *Coder) Optional(p *float32) {
	if c.Flag(math.Float32bits(*p) != 0) {
		c.Floats(p)
	}
}

// Vec codes a vector whose parts are often zero.
func (c *Coder) Vec(v *spatial.Vec) {
	c.Optional(&v.X)
	c.Optional(&v.Y)
}

// Bytes codes a length, and then that many bytes from the next byte boundary.
// What it reads is part of the input, not a copy.
func (c *Coder) Bytes(b []byte, most int) []byte {
	n := len(b)
	Number(c, &n, 4, most)
	start := (c.At + 7) / 8
	switch {
	case !c.Reading:
		c.Data = append(c.Data, b...)
	case n > len(c.Data)-start:
		c.Fail(errCutShort)
		return nil
	default:
		b = c.Data[start : start+n : start+n]
	}
	c.At = 8 * (start + n)
	return b
}

// MaxName is the most bytes in a name.
const MaxName = 256

// Name codes a short string.
func (c *Coder) Name(p *string) {
	if b := c.Bytes([]byte(*p), MaxName); c.Reading {
		*p = string(b)
	}
}
