package systems

import (
	"sort"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/spatial"
)

// A Volley stands for rows that differ only in ID and direction, and have not
// been written yet. Until they are, their Velocity holds their direction.
//
// Deprecated: It is a detail of salvo.World. Use salvo.World.FireEach.
type Volley struct {
	Row, Rows int                   // the first, and how many
	First     components.Projectile // the others have the IDs that follow
	Speed     float32
	Inherited spatial.Vec // added to each velocity
}

// Spawn writes the rows of volleys, which are in order of Row.
//
// Deprecated: It is a detail of salvo.World. Use salvo.World.FireEach.
func Spawn(volleys []Volley, rows components.Columns) {
	if len(volleys) > 0 {
		spawn(kernel.Portable(), volleys, &rows, 0, rows.Len())
	}
}

// prefetch asks for a chunk's wider columns all at once. Each would otherwise be waited for when first used.
func prefetch(rows *components.Columns) {
	kernel.Prefetch(rows.ID)
	kernel.Prefetch(rows.Position)
	kernel.Prefetch(rows.Velocity)
	kernel.Prefetch(rows.Penetration)
	kernel.Prefetch(rows.Damage)
	kernel.Prefetch(rows.Owner)
	kernel.Prefetch(rows.Life)
	kernel.Prefetch(rows.User)
	kernel.Prefetch(rows.Flight)
}

// spawn writes those from lo up to hi.
func spawn(set *kernel.Set, volleys []Volley, rows *components.Columns, lo, hi int) {
	first := sort.Search(len(volleys), func(i int) bool { return volleys[i].Row+volleys[i].Rows > lo })
	for i := first; i < len(volleys) && volleys[i].Row < hi; i++ {
		v := &volleys[i]
		from := max(v.Row, lo)
		v.write(set, rows.Slice(from, min(v.Row+v.Rows, hi)), uint32(from-v.Row))
	}
}

func (v *Volley) write(set *kernel.Set, rows components.Columns, skipped uint32) {
	p := &v.First
	tick, index := p.ID.Tick(), p.ID.Index()+skipped
	for i := range rows.ID {
		rows.ID[i] = components.NewID(tick, index+uint32(i))
	}
	set.Headings(kernel.Pairs(rows.Velocity), v.Speed, v.Inherited.X, v.Inherited.Y)
	kernel.Fill(rows.Kind, p.Kind)
	kernel.Fill(rows.Position, p.Position)
	kernel.Fill(rows.Floor, p.Floor)
	kernel.Fill(rows.Penetration, p.Penetration)
	kernel.Fill(rows.Damage, p.Damage)
	kernel.Fill(rows.Owner, p.Owner)
	kernel.Fill(rows.Life, p.Life)
	kernel.Fill(rows.User, p.User)
	kernel.Fill(rows.Flight, p.Flight)
	kernel.Fill(rows.Ignore, p.Ignore)
	kernel.Fill(rows.Height, p.Height)
	kernel.Fill(rows.Climb, p.Climb)
}
