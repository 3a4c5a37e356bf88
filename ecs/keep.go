package ecs

import (
	"sort"
	"unsafe"
)

// Keep drops every row but the given ones, which must be in rising order.
func (s *Store) Keep(rows []int32) {
	for i := range s.columns {
		s.Gather(i, rows)
	}
	s.Truncate(len(rows))
}

// Width returns the number of columns, built in and added.
func (s *Store) Width() int { return len(s.columns) }

// Gather does one column's share of [Store.Keep], so that several goroutines
// can divide the work. Once every column is done, call [Store.Truncate].
func (s *Store) Gather(column int, rows []int32) {
	c := &s.columns[column]
	first := sort.Search(len(rows), func(i int) bool { return int(rows[i]) != i })
	switch c.size {
	case 1:
		gather[[1]byte](c, s.rows, rows, first)
	case 2:
		gather[[2]byte](c, s.rows, rows, first)
	case 4:
		gather[[4]byte](c, s.rows, rows, first)
	case 8:
		gather[[8]byte](c, s.rows, rows, first)
	case 12:
		gather[[12]byte](c, s.rows, rows, first)
	case 16:
		gather[[16]byte](c, s.rows, rows, first)
	default:
		for to := first; to < len(rows); to++ {
			copy(c.bytes(to, to+1), c.bytes(int(rows[to]), int(rows[to])+1))
		}
	}
}

func gather[Row [1]byte | [2]byte | [4]byte | [8]byte | [12]byte | [16]byte](c *column, n int, rows []int32, first int) {
	values := unsafe.Slice((*Row)(c.base), n)
	kept := values[first:len(rows)]
	for to, from := range rows[first:] {
		kept[to] = values[from]
	}
}
