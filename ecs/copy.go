package ecs

// A Copy holds the rows of one store in memory. The zero Copy has none.
type Copy struct {
	rows           int
	builtIn, added []byte // one column after another
}

// CopyTo overwrites c with every row, reusing its memory.
func (s *Store) CopyTo(c *Copy) {
	c.rows = s.rows
	c.builtIn = appendColumns(c.builtIn[:0], s.columns[:s.builtIn], s.rows)
	c.added = appendColumns(c.added[:0], s.columns[s.builtIn:], s.rows)
}

// CopyFrom replaces the rows with a copy of this store's. Columns that it has gained since are zero.
func (s *Store) CopyFrom(c *Copy) {
	s.Truncate(0)
	s.Extend(c.rows)
	fillColumns(s.columns[:s.builtIn], c.builtIn, c.rows)
	fillColumns(s.columns[s.builtIn:], c.added, c.rows)
}

func appendColumns(data []byte, columns []column, rows int) []byte {
	for i := range columns {
		data = append(data, columns[i].bytes(0, rows)...)
	}
	return data
}

func fillColumns(columns []column, data []byte, rows int) {
	for i := range columns {
		values := columns[i].bytes(0, rows)
		n := copy(values, data)
		clear(values[n:])
		data = data[n:]
	}
}
