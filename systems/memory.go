package systems

import (
	"slices"
	"sort"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// A memory is the touches with which a chunk's rows come.
type memory struct {
	touches []Touch
	spans   [kernel.Batch]span // by row, if there are any touches
	starts  []int32            // working memory: where each projectile's touches start
}

// A span is where the touches of a row are, or would be.
type span struct{ start, end int32 }

// begin takes those of some rows, of which there is at least one.
func (m *memory) begin(all []Touch, ids []components.ID) {
	start := sort.Search(len(all), func(i int) bool { return !precedes(all[i].ID, ids[0]) })
	end := sort.Search(len(all), func(i int) bool { return precedes(ids[len(ids)-1], all[i].ID) })
	m.touches = all[start:max(start, end)]
	if len(m.touches) > 0 {
		m.findStarts()
		m.findSpans(ids)
	}
}

// findStarts reads the touches in one pass with no branch, which also brings them into cache.
func (m *memory) findStarts() {
	touches := m.touches
	starts, n := slices.Grow(m.starts[:0], len(touches)+1)[:len(touches)+1], 1
	starts[0] = 0
	for k := 1; k < len(touches); k++ {
		id, before := &touches[k].ID, &touches[k-1].ID
		starts[n] = int32(k)
		n += kernel.OneIf((id.Tick()^before.Tick())|uint64(id.Index()^before.Index()) != 0)
	}
	starts[n] = int32(len(touches))
	m.starts = starts[:n+1]
}

// findSpans joins the projectiles that have touches with the rows. Both are in order of ID.
func (m *memory) findSpans(ids []components.ID) {
	row, start := 0, int32(0)
	for _, end := range m.starts[1:] {
		id := m.touches[start].ID
		for ; row < len(ids) && precedes(ids[row], id); row++ {
			m.spans[row] = span{start, start}
		}
		if row < len(ids) && ids[row] == id {
			m.spans[row] = span{start, end}
			row++
		}
		start = end
	}
	kernel.Fill(m.spans[row:len(ids)], span{start, start})
}

// of returns the touches of one row.
func (m *memory) of(row int32) []Touch {
	own := m.spanOf(row)
	return m.touches[own.start:own.end]
}

func (m *memory) spanOf(row int32) span {
	if len(m.touches) == 0 {
		return span{}
	}
	return m.spans[kernel.Row(row)]
}

func precedes(a, b components.ID) bool {
	return a.Tick() < b.Tick() || a.Tick() == b.Tick() && a.Index() < b.Index()
}
