package kernel

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// Rows is a set of the rows of a batch. The zero Rows is empty.
type Rows [Batch / wordBits]uint64

const wordBits = 64

// FirstRows returns the set of the rows below n.
func FirstRows(n int) (r Rows) {
	r.AddRun(0, int32(n))
	return r
}

// MarkedRows returns the rows whose marks have one bit set. The marks past the given rows
// must be zero. Marking a byte is quicker than adding to a set, and this takes eight at a time.
func MarkedRows(marks *[Batch]uint8, rows int, bit uint) (r Rows) {
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080 // the product has the low bits in its top byte
	for first := 0; first < min(rows, Batch); first += 8 {
		eight := binary.LittleEndian.Uint64(marks[first:]) >> (bit % 8) & lowBits
		r[first/wordBits] |= eight * gather >> 56 << (first % wordBits)
	}
	return r
}

// Has reports whether a row is in the set.
func (r *Rows) Has(row int32) bool { return r[Row(row)/wordBits]>>(uint32(row)%wordBits)&1 != 0 }

// Add adds a row.
func (r *Rows) Add(row int32) { r.AddIf(row, 1) }

// AddIf adds a row if one is 1, and not if it is 0, with no branch.
func (r *Rows) AddIf(row, one int32) { r[Row(row)/wordBits] |= uint64(one) << (uint32(row) % wordBits) }

// AddRun adds the rows from lo up to hi.
func (r *Rows) AddRun(lo, hi int32) {
	for lo < hi {
		end := min(hi, lo|(wordBits-1)+1)
		r[lo/wordBits] |= ^uint64(0) >> (wordBits - (end - lo)) << (lo % wordBits)
		lo = end
	}
}

// Remove removes a row.
func (r *Rows) Remove(row int32) { r[Row(row)/wordBits] &^= 1 << (uint32(row) % wordBits) }

// AddAll adds the rows of another set.
func (r *Rows) AddAll(other *Rows) {
	for word := range r {
		r[word] |= other[word]
	}
}

// RemoveAll removes the rows of another set.
func (r *Rows) RemoveAll(other *Rows) {
	for word := range r {
		r[word] &^= other[word]
	}
}

// KeepAll removes the rows that are not in another set.
func (r *Rows) KeepAll(other *Rows) {
	for word := range r {
		r[word] &= other[word]
	}
}

// From yields the rows from one on, in order.
func (r *Rows) From(first int) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		before := uint64(1)<<(uint(first)%wordBits) - 1
		for word := uint(first) / wordBits; word < uint(len(r)); word++ {
			for left := r[word] &^ before; left != 0; left &= left - 1 {
				if !yield(int32(word*wordBits) + int32(bits.TrailingZeros64(left))) {
					return
				}
			}
			before = 0
		}
	}
}

// All yields the rows in order.
func (r *Rows) All() iter.Seq[int32] { return r.From(0) }

// AppendRows appends some rows in order, counting them from first.
func (s *Set) AppendRows(dst []int32, rows *Rows, first int32) []int32 {
	start, n := len(dst), rows.Len()
	dst = slices.Grow(dst, n+widest)
	s.list(dst[start:start+n], *rows, first)
	return dst[:start+n]
}

// list has vector twins that write past the end of dst, so that must have room for one more vector.
func list(dst []int32, rows Rows, first int32) {
	n := 0
	for row := range rows.All() {
		dst[n] = first + row
		n++
	}
}

// Len returns the number of rows.
func (r *Rows) Len() (n int) {
	for _, word := range r {
		n += bits.OnesCount64(word)
	}
	return n
}
