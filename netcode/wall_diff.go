package netcode

import (
	"cmp"
	"slices"

	"github.com/salvo-sim/salvo/spatial"
)

// A wallDiff says how the walls differ from the level that both ends began with.
type wallDiff struct{ keyedList[uint64, wallCount] }

// A wallCount says how many more there are of a wall, which is never zero.
type wallCount struct {
	digest uint64
	count  int
	wall   spatial.Collider
}

func (c wallCount) key() uint64 { return c.digest }

// note counts an edit in. Its wall may be missing, if it is a removal.
func (d *wallDiff) note(e *wallEdit) {
	s := d.find(e.digest)
	if s == nil {
		s = d.add(wallCount{digest: e.digest})
	}
	if e.add {
		s.count++
	} else {
		s.count--
	}
	if e.wall.Shape.Form() != 0 {
		s.wall = e.wall
	}
	if s.count == 0 {
		d.remove(e.digest)
	}
}

// invert makes d the diff that undoes another.
func (d *wallDiff) invert(other *wallDiff) {
	d.clear()
	for _, s := range other.all {
		s.count = -s.count
		d.add(s)
	}
}

// appendEdits appends those that make the level into the walls, the removals first.
func (d *wallDiff) appendEdits(edits []wallEdit) []wallEdit {
	start := len(edits)
	for _, s := range d.all {
		for range max(s.count, -s.count) {
			edits = append(edits, wallEdit{s.count > 0, s.digest, s.wall})
		}
	}
	slices.SortFunc(edits[start:], func(a, b wallEdit) int {
		switch {
		case a.add == b.add:
			return cmp.Compare(a.digest, b.digest)
		case a.add:
			return 1
		}
		return -1
	})
	return edits
}
