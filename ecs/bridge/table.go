package bridge

import (
	"iter"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// A table is a run of entities whose components lie side by side. Reading those
// as columns takes half the time of asking a query for each.
type table struct {
	entities []arche.Entity
	poses    []Pose
	hitboxes []Hitbox
}

// tables yields every entity that has a pose and a hitbox. A table is valid until the next.
func (b *Bridge) tables() iter.Seq[table] {
	return func(yield func(table) bool) {
		query := b.entities.Query(b.embodied)
		for query.Next() {
			if !yield(b.readTable(&query)) {
				query.Close()
				return
			}
		}
	}
}

// readTable takes a query from the first row of a table to the last.
func (b *Bridge) readTable(query *arche.Query) table {
	rows := b.countRows(query)
	poses := unsafe.Slice((*Pose)(query.Get(b.poseID)), rows)
	hitboxes := unsafe.Slice((*Hitbox)(query.Get(b.hitboxID)), rows)
	entities := slices.Grow(b.rows[:0], rows)[:rows]
	entities[0] = query.Entity()
	for row := 1; row < len(entities); row++ {
		query.Next()
		entities[row] = query.Entity()
	}
	b.rows = entities
	return table{entities, poses, hitboxes}
}

// countRows returns how many entities have just the components of a query's
// present one. Arche keeps those in one table unless it has a relation, and then this returns 1.
func (b *Bridge) countRows(query *arche.Query) int {
	mask := query.Mask()
	filter, known := b.exactly[mask]
	if !known {
		if !slices.ContainsFunc(query.Ids(), b.isRelation) {
			exclusive := mask.Exclusive()
			cached := b.entities.Cache().Register(&exclusive)
			filter = &cached
		}
		b.exactly[mask] = filter
	}
	if filter == nil {
		return 1
	}
	alike := b.entities.Query(filter)
	defer alike.Close()
	return alike.Count()
}

func (b *Bridge) isRelation(id arche.ID) bool {
	info, _ := arche.ComponentInfo(b.entities, id)
	return info.IsRelation
}
