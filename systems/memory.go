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
	spans   [kernel.Batch]struct{ start, end int32 } // by row: where its touches are, or would be
	starts  []int32                                  // working memory: where each projectile's touches start
}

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
		n += kernel.OneIf(id.Tick()^before.Tick()|uint64(id.Index()^before.Index()) != 0)
	}
	starts[n] = int32(len(touches))
	m.starts = starts[:n+1]
}

// findSpans joins the projectiles that have touches with the rows. Both are in order of ID.
func (m *memory) findSpans(ids []components.ID) {
	row, start := int32(0), int32(0)
	for _, end := range m.starts[1:] {
		id := m.touches[start].ID
		for ; int(row) < len(ids) && !precedes(id, ids[row]); row++ {
			span := &m.spans[kernel.Row(row)]
			span.start, span.end = start, start
			if ids[row] == id {
				span.end = end
				row++
				break
			}
		}
		start = end
	}
	for ; int(row) < len(ids); row++ {
		m.spans[row].start, m.spans[row].end = start, start
	}
}

// of returns the touches of one row.
func (m *memory) of(row int32) []Touch {
	start, end := m.span(row)
	return m.touches[start:end]
}

// span returns where a row's touches are, or would be.
func (m *memory) span(row int32) (start, end int32) {
	if len(m.touches) == 0 {
		return 0, 0
	}
	span := &m.spans[kernel.Row(row)]
	return span.start, span.end
}

func precedes(a, b components.ID) bool {
	return a.Tick() < b.Tick() || a.Tick() == b.Tick() && a.Index() < b.Index()
}
