package bridge

import (
	"errors"
	"fmt"
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A body is an entity as the space has it. The zero body is none.
type body struct {
	entity arche.Entity
	handle spatial.Handle
	hitbox Hitbox
	pose   Pose
	seen   uint32 // the last round in which the entity still had that hitbox
}

// A part is one collider of a body.
type part struct {
	handle spatial.Handle
	body   spatial.Handle
	entity arche.Entity
}

// A turn is an angle that an entity's body has yet to take.
type turn struct {
	entity arche.Entity
	angle  float32
}

// slotOf returns a small number that no two colliders have at once.
func slotOf(h spatial.Handle) uint { return uint(uint32(h)) }

func (b *Bridge) fail(entity arche.Entity, err error) {
	b.failures = append(b.failures, fmt.Errorf("entity %d.%d: %w", entity.ID(), entity.Generation(), err))
}

func (b *Bridge) syncBodies() {
	if b.survey() < b.count {
		b.removeIf(func(old *body) bool { return old.seen != b.round })
	}
	b.move()
	b.turnLate()
	for _, entity := range b.newcomers {
		if err := b.add(entity); err != nil {
			b.fail(entity, err)
		}
	}
}

// survey compares each entity with its body. It lists those that have moved and
// those that need a body, and returns how many bodies are still wanted.
func (b *Bridge) survey() (wanted int) {
	b.round++
	b.newcomers, b.lateTurns = b.newcomers[:0], b.lateTurns[:0]
	b.handles = slices.Grow(b.handles[:0], b.count)
	b.positions = slices.Grow(b.positions[:0], b.count)
	for t := range b.tables() {
		wanted += len(t.entities)
		for row := b.listMoves(&t, 0); row < len(t.entities); row = b.listMoves(&t, row+1) {
			if !b.revise(t.entities[row], t.hitboxes[row], &t.poses[row]) {
				wanted--
			}
		}
	}
	return wanted
}

// listMoves takes the rows from first on for as long as only their positions have changed,
// and returns where it stopped. Most of a Sync's own time is spent here, so it calls nothing.
func (b *Bridge) listMoves(t *table, first int) (row int) {
	entities, bodies := t.entities, b.bodies
	poses, hitboxes := t.poses[:len(entities)], t.hitboxes[:len(entities)]
	moves := len(b.handles)
	handles := b.handles[:b.count]
	positions := b.positions[:len(handles)]
	for row = first; uint(row) < uint(len(entities)); row++ {
		id := uint(entities[row].ID())
		if id >= uint(len(bodies)) {
			break
		}
		known, pose := &bodies[id], &poses[row]
		if known.entity != entities[row] || known.hitbox != hitboxes[row] || known.pose.Angle != pose.Angle || known.pose.Floor != pose.Floor {
			break
		}
		known.seen = b.round
		if position := pose.Position; position != known.pose.Position {
			known.pose.Position = position
			handles[moves], positions[moves] = known.handle, position
			moves++
		}
	}
	b.handles, b.positions = handles[:moves], positions[:moves]
	return row
}

// revise takes an entity that has changed in any way, and reports whether it keeps a body.
func (b *Bridge) revise(entity arche.Entity, hitbox Hitbox, pose *Pose) bool {
	known := b.bodyOf(entity)
	if known == nil || known.hitbox != hitbox {
		if hitbox != (Hitbox{}) {
			b.newcomers = append(b.newcomers, entity)
		}
		return false
	}
	known.seen = b.round
	if pose.Position != known.pose.Position {
		known.pose.Position = pose.Position
		b.handles = append(b.handles, known.handle)
		b.positions = append(b.positions, pose.Position)
	}
	b.orient(known, pose)
	return true
}

func (b *Bridge) bodyOf(entity arche.Entity) *body {
	if id := uint(entity.ID()); id < uint(len(b.bodies)) && b.bodies[id].entity == entity {
		return &b.bodies[id]
	}
	return nil
}

// orient gives a body the angle and the floor of a pose.
func (b *Bridge) orient(known *body, pose *Pose) {
	if pose.Angle != known.pose.Angle && b.turn(known, pose.Angle) != nil {
		b.lateTurns = append(b.lateTurns, turn{known.entity, pose.Angle})
	}
	if pose.Floor != known.pose.Floor {
		if err := b.world.Space().SetFloor(known.handle, pose.Floor); err != nil {
			b.fail(known.entity, err)
		} else {
			known.pose.Floor = pose.Floor
		}
	}
}

func (b *Bridge) turn(known *body, angle float32) error {
	err := b.world.Space().Turn(known.handle, angle)
	if err == nil {
		known.pose.Angle = angle
	}
	return err
}

// turnLate tries the refused turns again once the bodies have moved, since
// one that leaves the edge of the world may have had no room to turn there.
func (b *Bridge) turnLate() {
	for _, late := range b.lateTurns {
		if known := b.bodyOf(late.entity); known != nil {
			if err := b.turn(known, late.angle); err != nil {
				b.fail(late.entity, err)
			}
		}
	}
}

// move moves the listed bodies in one batch or, if that is refused, all that can be moved.
func (b *Bridge) move() {
	space := b.world.Space()
	if space.MoveAll(b.handles, b.positions) == nil {
		return
	}
	for i, h := range b.handles {
		err := space.Move(h, b.positions[i])
		if err == nil {
			continue
		}
		known := &b.bodies[b.parts[slotOf(h)].entity.ID()]
		b.fail(known.entity, err)
		if stayed, err := space.Collider(h); err == nil {
			known.pose.Position = stayed.Position
		} else { // the game has removed the collider, so the next Sync adds another
			b.remove(known)
		}
	}
}

// add gives an entity its body: every part, or none.
func (b *Bridge) add(entity arche.Entity) error {
	added := body{
		entity: entity,
		hitbox: *(*Hitbox)(b.entities.Get(entity, b.hitboxID)),
		pose:   *(*Pose)(b.entities.Get(entity, b.poseID)),
		seen:   b.round,
	}
	if uint(added.hitbox.number) > uint(len(b.hitboxes)) {
		return errors.New("its hitbox is from another bridge")
	}
	if err := added.pose.Floor.Validate(); err != nil {
		return err
	}
	space := b.world.Space()
	for _, c := range b.hitboxes[added.hitbox.number-1] {
		c.Position, c.Angle = added.pose.Position, added.pose.Angle
		c.Mask |= layers.On(added.pose.Floor)
		c.PartOf = added.handle
		h, err := space.Add(c)
		if err != nil {
			_ = space.Remove(added.handle) // the parts so far, if there are any
			return err
		}
		if added.handle == 0 {
			added.handle = h
		}
		*element(&b.parts, slotOf(h)) = part{handle: h, body: added.handle, entity: entity}
	}
	*element(&b.bodies, uint(entity.ID())) = added
	b.count++
	b.witness = added.handle
	return nil
}

// element returns an element of a table, which it extends with zeros if need be.
func element[T body | part](table *[]T, index uint) *T {
	for uint(len(*table)) <= index {
		var zero T
		*table = append(*table, zero)
	}
	return &(*table)[index]
}

func (b *Bridge) removeIf(unwanted func(*body) bool) {
	b.witness = 0
	for id := range b.bodies {
		switch known := &b.bodies[id]; {
		case known.handle == 0:
		case unwanted(known):
			b.remove(known)
		default:
			b.witness = known.handle
		}
	}
}

func (b *Bridge) remove(known *body) {
	if err := b.world.Space().Remove(known.handle); err != nil && !errors.Is(err, salvo.ErrStale) {
		b.fail(known.entity, err)
		return
	}
	*known = body{}
	b.count--
}
