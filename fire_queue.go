package salvo

import (
	"sort"

	"github.com/salvo-sim/salvo/components"
)

// A fireQueue holds what the running hook has fired, in order of ID. It grows
// by pages: one slice would take several times the memory on its way to a flood.
type fireQueue struct {
	pages []*[queuePage]components.Projectile
	len   int
}

const queuePage = 256

func (q *fireQueue) at(i int) *components.Projectile { return &q.pages[i/queuePage][i%queuePage] }

func (q *fireQueue) push(p *components.Projectile) {
	if q.len == len(q.pages)*queuePage {
		q.pages = append(q.pages, new([queuePage]components.Projectile))
	}
	*q.at(q.len) = *p
	q.len++
}

// flight returns that of a projectile that is queued and has not been removed, or nil.
func (q *fireQueue) flight(id ID) *components.Flight {
	i, ok := sort.Find(q.len, func(i int) int { return id.Compare(q.at(i).ID) })
	if !ok || q.at(i).Flight.Status&components.Gone != 0 {
		return nil
	}
	return &q.at(i).Flight
}
