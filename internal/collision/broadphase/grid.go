package broadphase

import (
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/layers"
)

// A grid keeps boxes in the cells that they touch. It wraps around at its
// edges, so it has no bounds: far-apart cells share a chain of blocks, and the
// boxes in it tell themselves apart.
//
// Each floor has two planes, one for what stops projectiles and one for the
// rest, so that a projectile never reads a railing. Plane 0 and block 0 stay empty.
type grid struct {
	kernel.Grid
	planes [2]kernel.Planes // by class, then floor
	floors [2]layers.Mask   // the floors that have a plane
	chains []chain          // by block
	spare  int32            // the first unused block
	lanes  int              // boxes in all cells
}

// The classes of plane.
const (
	stopsShots = iota
	passesShots
)

func classOf(mask layers.Mask) int {
	if mask&layers.Projectile != 0 {
		return stopsShots
	}
	return passesShots
}

// A chain is what edits need to know of a block, and queries do not.
type chain struct {
	cell int32
	used int32 // only a cell's first block has free lanes
	// The lanes of one box are in a list, so that it leaves even a crowded cell at once.
	siblings [kernel.Lanes]siblings
}

type siblings struct {
	previous, next lane
	proxy          ID
}

// A lane is a block's index times kernel.Lanes, plus a position in it. Lane 0 is
// none, and takes the writes meant for a neighbour that is not there.
type lane int32

func (l lane) split() (block int32, position int) {
	return int32(l) / kernel.Lanes, int(l) % kernel.Lanes
}

func (g *grid) siblings(l lane) *siblings {
	block, position := l.split()
	return &g.chains[block].siblings[position]
}

// A box is entered in every cell within reach of it, so that a thin swept
// circle need only walk the cells under its centre. Blur covers the rounding
// of that walk. Both are in cells.
const blur = 1.0 / 256

// reset empties the grid and gives it a new layout. The sizes are powers of two.
func (g *grid) reset(cell, reach float64, width, height int32) {
	*g = grid{chains: append(g.chains[:0], chain{}), Grid: kernel.Grid{
		Cells:   append(g.Cells[:0], make([]int32, width*height)...),
		Blocks:  append(g.Blocks[:0], emptyBlock()),
		PerUnit: float32(1 / cell), Reach: float32(cell * reach),
		MaskX: width - 1, MaskY: (height - 1) * width, Width: width,
	}}
}

// plane returns the offset of a plane, making it if need be.
func (g *grid) plane(class int, floor layers.Floor) int32 {
	if g.planes[class][floor] == 0 {
		g.planes[class][floor] = int32(len(g.Cells))
		g.floors[class] |= layers.On(floor)
		g.Cells = append(g.Cells, make([]int32, (g.MaskX|g.MaskY)+1)...)
	}
	return g.planes[class][floor]
}

func (g *grid) cell(plane, x, y int32) int32 { return plane | x&g.MaskX | (y*g.Width)&g.MaskY }

// push returns a new lane in a cell, at the front of a list.
func (g *grid) push(cell int32, proxy ID, list lane) lane {
	head := g.Cells[cell]
	if head == 0 || g.chains[head].used == kernel.Lanes {
		block := g.newBlock()
		g.chains[block] = chain{cell: cell}
		g.Blocks[block].Next, g.Cells[cell] = head, block
		head = block
	}
	l := lane(head*kernel.Lanes + g.chains[head].used)
	g.lanes++
	g.chains[head].used++
	*g.siblings(l) = siblings{next: list, proxy: proxy}
	g.siblings(list).previous = l
	return l
}

func (g *grid) newBlock() int32 {
	if block := g.spare; block != 0 {
		g.spare = g.Blocks[block].Next
		return block
	}
	g.Blocks = append(g.Blocks, emptyBlock())
	g.chains = append(g.chains, chain{})
	return int32(len(g.Blocks) - 1)
}

func emptyBlock() (b kernel.Block) {
	for i := range kernel.Lanes {
		b.Clear(i)
	}
	return b
}

// pop empties a lane that is in no list, by moving its cell's newest box there.
// If that was the front of its list, pop returns its proxy.
func (g *grid) pop(hole lane) (front ID) {
	block, position := hole.split()
	cell := g.chains[block].cell
	head := g.Cells[cell]
	g.lanes--
	g.chains[head].used--
	last, source := int(g.chains[head].used), &g.Blocks[head]
	if head != block || last != position {
		moved := g.chains[head].siblings[last]
		g.Blocks[block].Set(position, source.Box(last), source.Tag[last])
		*g.siblings(hole) = moved
		g.siblings(moved.previous).next = hole
		g.siblings(moved.next).previous = hole
		if moved.previous == 0 {
			front = moved.proxy
		}
	}
	source.Clear(last)
	if last == 0 {
		g.Cells[cell] = g.Blocks[head].Next
		g.Blocks[head].Next, g.spare = g.spare, head
	}
	return front
}
