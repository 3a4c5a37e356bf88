// Package codec reads and writes compact binary data. A format is written
// once, as a function that passes its fields to a [Coder] in order.
package codec

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
)

// A Coder either appends values to a buffer or fills them from one. After its
// first error it reads only zeros, so a format need not check as it goes.
type Coder struct {
	data    []byte
	at      int
	reading bool
	version uint8
	err     error
}

// NewWriter returns a Coder that appends to dst.
func NewWriter(dst []byte) *Coder { return &Coder{data: dst} }

// NewReader returns a Coder that reads data.
func NewReader(data []byte) *Coder { return &Coder{data: data, reading: true} }

// Reading reports whether c fills values in.
func (c *Coder) Reading() bool { return c.reading }

// Data returns what has been written.
func (c *Coder) Data() []byte { return c.data }

// Fail records an error at the current place, unless there is one already.
func (c *Coder) Fail(err error) {
	if c.err == nil {
		c.err = fmt.Errorf("byte %d: %w", c.at, err)
	}
	c.at = len(c.data)
}

// Finish returns the first error. Data left unread is one.
func (c *Coder) Finish() error {
	if c.reading && c.at < len(c.data) {
		c.Fail(fmt.Errorf("%d bytes follow the end", len(c.data)-c.at))
	}
	return c.err
}

// Header codes a format's magic string and version. A writer writes the newest
// version, and a reader accepts any from oldest to newest.
func (c *Coder) Header(magic string, oldest, newest uint8) {
	c.version = newest
	if !c.reading {
		c.data = append(append(c.data, magic...), newest)
		return
	}
	start, failed := c.at, c.err != nil
	if string(c.take(len(magic))) != magic && !failed {
		c.err, c.at = nil, start
		c.Fail(fmt.Errorf("does not start with %q", magic))
	}
	switch v := c.take(1); {
	case v == nil:
	case v[0] < oldest || v[0] > newest:
		c.Fail(fmt.Errorf("has version %d, but only %d to %d can be read", v[0], oldest, newest))
	default:
		c.version = v[0]
	}
}

// Version returns the version in the header of the format being coded.
func (c *Coder) Version() uint8 { return c.version }

// Nested codes a format that has a header of its own, and then returns to the
// version of the format around it.
func (c *Coder) Nested(code func()) {
	outer := c.version
	code()
	c.version = outer
}

func (c *Coder) take(n int) []byte {
	if n > len(c.data)-c.at {
		c.Fail(fmt.Errorf("cut short: %d more bytes are needed", n-len(c.data)+c.at))
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at]
}

// A Whole is an integer type. Only values from zero up are coded.
type Whole interface {
	~int | ~int32 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Uint codes a number from 0 to most.
func Uint[T Whole](c *Coder, p *T, most T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*p))
		return
	}
	v, size := binary.Uvarint(c.data[c.at:])
	switch {
	case size <= 0:
		c.Fail(fmt.Errorf("cut short, or a number is malformed"))
		v = 0
	case v > uint64(most):
		c.Fail(fmt.Errorf("%d is above the limit of %d", v, most))
		v = 0
	default:
		c.at += size
	}
	*p = T(v)
}

// Unsigned codes numbers that may have any value of their type.
func Unsigned[T ~uint8 | ~uint16 | ~uint32 | ~uint64](c *Coder, values ...*T) {
	for _, p := range values {
		Uint(c, p, ^T(0))
	}
}

// Float32s codes each value with its bytes reversed, so that round numbers are short.
func (c *Coder) Float32s(values ...*float32) {
	for _, p := range values {
		v := bits.ReverseBytes32(math.Float32bits(*p))
		if Unsigned(c, &v); c.reading {
			*p = math.Float32frombits(bits.ReverseBytes32(v))
		}
	}
}

// Float64s is like [Coder.Float32s].
func (c *Coder) Float64s(values ...*float64) {
	for _, p := range values {
		v := bits.ReverseBytes64(math.Float64bits(*p))
		if Unsigned(c, &v); c.reading {
			*p = math.Float64frombits(bits.ReverseBytes64(v))
		}
	}
}

// Bools codes up to 63 flags as one number.
func (c *Coder) Bools(flags ...*bool) {
	var v uint64
	for i, p := range flags {
		if *p {
			v |= 1 << i
		}
	}
	if Uint(c, &v, 1<<len(flags)-1); c.reading {
		for i, p := range flags {
			*p = v>>i&1 != 0
		}
	}
}

// Bytes codes a string of bytes. What it reads is part of the input, not a copy.
func (c *Coder) Bytes(p *[]byte, most int) {
	n := len(*p)
	if Uint(c, &n, most); c.reading {
		*p = c.take(n)
	} else {
		c.data = append(c.data, *p...)
	}
}

// String codes a string of at most the given bytes.
func (c *Coder) String(p *string, most int) {
	n := len(*p)
	if Uint(c, &n, most); c.reading {
		*p = string(c.take(n))
	} else {
		c.data = append(c.data, *p...)
	}
}

// List codes a slice of at most the given length. Each element must take at
// least minBytes, so that a false length is refused before memory is set aside.
func List[E any](c *Coder, list *[]E, most, minBytes int, code func(*E)) {
	n := len(*list)
	if Uint(c, &n, most); c.reading {
		if *list = nil; n > (len(c.data)-c.at)/minBytes {
			c.Fail(fmt.Errorf("cut short: a list of %d cannot fit in what follows", n))
		} else if n > 0 {
			*list = make([]E, n)
		}
	}
	for i := 0; i < len(*list) && c.err == nil; i++ {
		code(&(*list)[i])
	}
}
