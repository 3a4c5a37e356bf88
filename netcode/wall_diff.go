package netcode

import (
	"cmp"
	"slices"

	"github.com/salvo-sim/salvo/spatial"
)

// A wallDiff says how the walls differ from the level that both ends began with.
// The walls are kept beside the map, which would allocate each value of that size.
type wallDiff struct {
	walls []wallCount
	index map[uint64]int // by digest
}

// A wallCount says how many more there are of a wall, which is never zero.
type wallCount struct {
	digest uint64
	count  int
	wall   spatial.Collider
}

func newWallDiff() wallDiff { return wallDiff{index: map[uint64]int{}} }

func (d *wallDiff) len() int { return len(d.walls) }

func (d *wallDiff) has(digest uint64) bool {
	_, found := d.index[digest]
	return found
}

func (d *wallDiff) clear() {
	clear(d.index)
	clear(d.walls) // which lets go of their shapes
	d.walls = d.walls[:0]
}

// note counts an edit in. Its wall may be missing, if it is a removal.
func (d *wallDiff) note(e *wallEdit) {
	i, found := d.index[e.digest]
	if !found {
		i = len(d.walls)
		d.index[e.digest] = i
		d.walls = append(d.walls, wallCount{digest: e.digest})
	}
	s := &d.walls[i]
	if e.add {
		s.count++
	} else {
		s.count--
	}
	if e.wall.Shape.Form() != 0 {
		s.wall = e.wall
	}
	if s.count == 0 {
		d.drop(i)
	}
}

// drop puts the last wall in the place of another.
func (d *wallDiff) drop(i int) {
	last, digest := len(d.walls)-1, d.walls[i].digest
	d.walls[i] = d.walls[last]
	d.index[d.walls[i].digest] = i
	d.walls = slices.Delete(d.walls, last, last+1)
	delete(d.index, digest)
}

// invert makes d the diff that undoes another.
func (d *wallDiff) invert(other *wallDiff) {
	d.clear()
	for i, s := range other.walls {
		s.count = -s.count
		d.index[s.digest] = i
		d.walls = append(d.walls, s)
	}
}

// appendEdits appends those that make the level into the walls, the removals first.
func (d *wallDiff) appendEdits(edits []wallEdit) []wallEdit {
	start := len(edits)
	for _, s := range d.walls {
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
