package ecs

import (
	"sort"
	"unsafe"
)

// Keep drops every row but the given ones, which must be in rising order.
func (s *Store) Keep(rows []int32) {
	s.Gather(0, rows)
	s.Truncate(len(rows))
}

// Gather does part of [Store.Keep]: it copies rows, which must be in rising
// order, to those from first on. It touches no other.
//
// Deprecated: It is a detail of salvo.World. Use [Store.Keep].
func (s *Store) Gather(first int, rows []int32) {
	inPlace := sort.Search(len(rows), func(i int) bool { return int(rows[i]) != first+i })
	if first, rows = first+inPlace, rows[inPlace:]; len(rows) == 0 {
		return
	}
	const longRun = 24 // rows, from which one call for each column beats a loop over them
	if dropped := int(rows[len(rows)-1]-rows[0]) + 1 - len(rows); dropped*longRun < len(rows) {
		s.gatherRuns(first, rows)
		return
	}
	for i := range s.columns {
		switch c := &s.columns[i]; c.size {
		case 1:
			gather[[1]byte](c, s.rows, first, rows)
		case 2:
			gather[[2]byte](c, s.rows, first, rows)
		case 4:
			gather[[4]byte](c, s.rows, first, rows)
		case 8:
			gather[[8]byte](c, s.rows, first, rows)
		case 12:
			gather[[12]byte](c, s.rows, first, rows)
		case 16:
			gather[[16]byte](c, s.rows, first, rows)
		default:
			for k, from := range rows {
				copy(c.bytes(first+k, first+k+1), c.bytes(int(from), int(from)+1))
			}
		}
	}
}

// gatherRuns is Gather for rows with few gaps between them.
func (s *Store) gatherRuns(first int, rows []int32) {
	for len(rows) > 0 {
		from := int(rows[0])
		run := sort.Search(len(rows), func(i int) bool { return int(rows[i]) != from+i })
		for i := range s.columns {
			c := &s.columns[i]
			copy(c.bytes(first, first+run), c.bytes(from, from+run))
		}
		first, rows = first+run, rows[run:]
	}
}

func gather[Row [1]byte | [2]byte | [4]byte | [8]byte | [12]byte | [16]byte](c *column, n, first int, rows []int32) {
	values := unsafe.Slice((*Row)(c.base), n)
	kept := values[first:][:len(rows)]
	for to, from := range rows {
		kept[to] = values[from]
	}
}
