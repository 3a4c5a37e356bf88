// Package bridge keeps a Salvo world up to date with a game's own arche world.
//
// An entity with a [Pose] and a [Hitbox] is a body, and one with a Pose and a [Gun]
// fires. The game creates, moves and removes such entities as it does any other,
// and calls [Bridge.Sync] before each step. [Bridge.Entity] says who was hit.
package bridge

import (
	"errors"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Pose is the component that says where an entity is.
// A change of Position or Angle is swept through the next step.
type Pose struct {
	Position salvo.Vec
	Angle    float32 // in degrees, from +x towards +y
	Floor    layers.Floor
}

// A Bridge joins one arche world to one Salvo world. Make one with [New].
// It leaves the arche world's listener, and each collider's User, to the game.
type Bridge struct {
	entities *arche.World
	world    *salvo.World

	poseID, hitboxID, gunID arche.ID
	markID                  arche.ResID
	embodied, armed         arche.Filter
	exactly                 map[arche.Mask]*arche.CachedFilter // the entities with just those components; nil if one is a relation

	hitboxes    [][]spatial.Collider // by a Hitbox's number, less one
	hitboxParts int                  // in all of them
	mirror

	// The working memory of Sync.
	rows      []arche.Entity
	handles   []spatial.Handle
	positions []salvo.Vec
	newcomers []arche.Entity
	lateTurns []turn
	carried   []salvo.Gun
	failures  []error
}

// A mirror is what the last Sync left in the Salvo world.
type mirror struct {
	bodies  []body         // by the entity's ID
	parts   []part         // by the collider's slot
	guns    []salvo.Gun    // in order
	count   int            // of the bodies that exist
	witness spatial.Handle // any one of them: if it has gone, the space was emptied
	round   uint32         // counts the calls of Sync
}

// A mark is a resource of the arche world. Resetting that world drops it, which
// is the only sign that the numbers of old entities will be given out again.
type mark struct{}

// New returns a bridge between two worlds. An arche world can have only one.
func New(entities *arche.World, world *salvo.World) (*Bridge, error) {
	if entities.IsLocked() {
		return nil, errors.New("new bridge: the arche world has a query open")
	}
	b := &Bridge{
		entities: entities,
		world:    world,
		poseID:   arche.ComponentID[Pose](entities),
		hitboxID: arche.ComponentID[Hitbox](entities),
		gunID:    arche.ComponentID[Gun](entities),
		markID:   arche.ResourceID[mark](entities),
		exactly:  map[arche.Mask]*arche.CachedFilter{},
	}
	if b.marked() {
		return nil, errors.New("new bridge: the arche world has one already")
	}
	b.mark()
	b.embodied = arche.All(b.poseID, b.hitboxID)
	b.armed = arche.All(b.poseID, b.gunID)
	return b, nil
}

func (b *Bridge) marked() bool { return b.entities.Resources().Has(b.markID) }

func (b *Bridge) mark() {
	if !b.marked() {
		b.entities.Resources().Add(b.markID, &mark{})
	}
}

// Sync brings the Salvo world up to date: it adds, moves and removes bodies, and
// points and triggers guns. Call it once the game has moved its entities, before the step.
// Either world may have been reset since the last call.
//
// The error names each entity that was refused, such as one outside the world.
// The others are up to date all the same, and the next call tries it again.
func (b *Bridge) Sync() error {
	b.failures = b.failures[:0]
	b.noticeResets()
	b.syncBodies()
	b.syncGuns()
	return errors.Join(b.failures...)
}

// noticeResets drops the bodies that either world has lost in a reset.
func (b *Bridge) noticeResets() {
	space := b.world.Space()
	switch {
	case !b.marked():
		b.removeIf(func(*body) bool { return true })
		b.mark()
	case b.witness != 0 && !space.Has(b.witness):
		b.removeIf(func(old *body) bool { return !space.Has(old.handle) })
	}
}

// Entity returns the entity that has a hitbox, such as an event's Collider or
// Owner. It reports false for any other collider, and from the moment that the
// entity is removed, so a dead or recycled entity is never given a hit.
func (b *Bridge) Entity(h spatial.Handle) (arche.Entity, bool) {
	slot := slotOf(h)
	if h == 0 || slot >= uint(len(b.parts)) || b.parts[slot].handle != h {
		return arche.Entity{}, false
	}
	entity := b.parts[slot].entity
	// A part outlasts its body, whose handle then tells it from the parts of a later one.
	if b.Body(entity) != b.parts[slot].body || !b.entities.Alive(entity) {
		return arche.Entity{}, false
	}
	return entity, true
}

// Body returns the first hitbox that the last Sync gave an entity, or zero if it
// has none. That is the Owner for its shots, and the handle for a teleport or a crouch.
func (b *Bridge) Body(entity arche.Entity) spatial.Handle {
	if known := b.bodyOf(entity); known != nil && b.marked() {
		return known.handle
	}
	return 0
}
