package collision

import (
	"math"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// The narrow phase of a [Caster] for what is not in the shape cache: bodies, moving walls and the past.

// siftWholes returns the pairs that are worth testing.
func (c *Caster) siftWholes(pairs int) []int32 {
	all := c.others[:pairs]
	for k := range all {
		all[k] = int32(k)
	}
	all = c.dropRepeats(all)
	if !c.view.past() {
		c.fetchPlaces(all)
		all = c.dropDistant(all)
		c.fetchRecords(all)
	}
	return all
}

// testWholes looks each whole up as the view has it, and tests its hitboxes.
func (c *Caster) testWholes(pairs []int32) {
	var w whole
	var p pair
	var t trial
	for _, k := range pairs {
		if !c.view.whole(c.batch.Wave.PairTag[k], &w) {
			continue
		}
		c.setPair(&p, k, &w.first.Fixture)
		p.moved = w.moved
		if c.view.outdated(c.batch.Wave.PairTag[k]) { // the box that was met may be that of another tick
			p.near = 0
		}
		path, during := c.path(p.ray), c.rays.During[p.ray]
		for part := w.first; part != nil; part = c.view.record(part.next) {
			if p.fixture = &part.Fixture; c.meets(p.ray, p.fixture) {
				t.prepare(part, &w.motion, &path, during)
				x := c.add()
				c.settle(&p, x, t.test(&x.Span))
			}
		}
	}
}

// fetchPlaces is [Caster.fetchRecords] for places.
func (c *Caster) fetchPlaces(pairs []int32) {
	places, tags, sum := c.view.space.places, &c.batch.Wave.PairTag, int32(0)
	for _, k := range pairs {
		p := &places[tags[k]]
		sum += int32(math.Float32bits(p.Start.Position.X)) + p.root
	}
	c.fetched = sum
}

// fetchRecords reads a word of each cache line that the tests of some wholes will need. In a loop this
// short the CPU waits for all the misses together. The sum is kept only so that the reads are.
func (c *Caster) fetchRecords(pairs []int32) {
	records, tags, sum := c.view.space.records, &c.batch.Wave.PairTag, int32(0)
	for _, k := range pairs {
		r := &records[tags[k]]
		sum += int32(r.ID) + r.next
	}
	c.fetched = sum
}

// dropDistant drops the pairs whose ray stays well clear of the whole. Its loose
// box has been met; this asks only its place, and spares reading its hitboxes.
func (c *Caster) dropDistant(pairs []int32) []int32 {
	w, places, left := &c.batch.Wave, c.view.space.places, 0
	for _, k := range pairs {
		p, i := &places[w.PairTag[k]], kernel.Row(w.Ray[kernel.Row(w.PairWalker[k])])
		// Start is that of its last move, which may be an old one: the disc is then larger than it need be.
		shift := p.End.Position.Sub(p.Start.Position)
		middle := p.Start.Position.Add(shift.Scale(0.5))
		reach := p.reach + w.Extras[i].Pad + float32(shift.Taxicab()*0.5)
		reach *= 1 + kernel.Slack // a large disc rounds by more than the padding of what lies at its edge
		pairs[left] = k
		left += kernel.OneIf(w.Lines[i].Within(middle.X, middle.Y, reach))
	}
	return pairs[:left]
}
