package salvo

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Shot is one projectile, or one volley of pellets. Kind and Dir are required.
type Shot struct {
	Kind  string
	From  Vec
	Dir   Vec // of any length
	Floor layers.Floor
	// Muzzle is where the shot starts, as an offset from From. If anything
	// lies between the two it starts at From, so nobody fires from beyond a wall.
	Muzzle Vec
	// Velocity is the shooter's, of which the shot gets its kind's Inherit.
	Velocity Vec
	// Owner is a hitbox of the shooter. The shot passes through that whole body, until
	// it has bounced and is outside it. Events carry the handle even once it is stale.
	Owner spatial.Handle
	User  uint64
	// Ignore holds game layers, such as the shooter's team. A collider with any
	// of them does not exist for the shot, its blast or its fragments, except
	// that a blast still reaches its owner.
	Ignore layers.Mask

	// The shot starts Height above its floor, and rises by Climb a second.
	Height, Climb float32

	// Delay is when the shot starts, in ticks from the start of the next step,
	// at most 1,024. A negative delay fires it in the past, as far back as the
	// space's History: the step first flies it to the present, against the
	// colliders as they were. It is steered there only if its factory has SteerLate.
	Delay float32

	// Pellets projectiles, or one if it is zero, share a cone of Spread
	// degrees. Their directions depend on Seed alone.
	Pellets int
	Spread  float32
	Seed    uint64

	// These replace the kind's values, unless they are zero.
	Speed, Damage, Penetration, Lifetime, Range float32
}

const maxDelay = spatial.MaxHistory

// Fire adds a shot's projectiles, which fly from the next step on, and returns
// the ID of the first. The others have the indexes that follow.
func (w *World) Fire(s Shot) (ID, error) { return w.fire(&s) }

func (w *World) fire(s *Shot) (ID, error) {
	var v volley
	first, pellets := components.NewID(w.tick, w.fired), max(s.Pellets, 1)
	if err := w.prepare(&v, s, pellets); err != nil {
		return ID{}, err
	}
	if w.relay.Launch != nil {
		w.relayShot(&v, s)
	}
	for pellet := range pellets {
		v.Velocity = v.velocity(s, pellet)
		w.launch(&v.Projectile)
	}
	return first, nil
}

// prepare fills in a shot's volley, and checks that there is room for count projectiles.
func (w *World) prepare(v *volley, s *Shot, count int) error {
	kind, err := w.registry.recall(s.Kind)
	if err == nil {
		err = w.load(v, s, kind)
	}
	switch {
	case err != nil:
	case w.hooks.inFlight:
		err = errInFlight
	case w.live+count > w.config.Capacity || uint64(w.fired)+uint64(count) > math.MaxUint32:
		err = fmt.Errorf("%w of %d projectiles", ErrFull, w.config.Capacity)
	case w.hooks.generation > 0:
		err = w.hooks.admitOffspring(count, w.config.Capacity)
	}
	if err != nil {
		return fmt.Errorf("fire: %w", err)
	}
	w.expect(v)
	return nil
}

// expect notes what the next step will need for a volley.
func (w *World) expect(v *volley) {
	w.past.due = w.past.due || v.Life.Wait < 0
	w.wide = w.wide || w.registry.needsWideRow(&v.Projectile)
}

// needsWideRow reports whether a projectile needs the columns that may be nil.
func (a *registry) needsWideRow(p *components.Projectile) bool {
	return p.Ignore != 0 || p.Height != 0 || p.Climb != 0 || a.versions[p.Flight.Tuning].Gravity > 0
}

// extend adds n rows to the store, as ecs.Store.Extend does.
func (w *World) extend(n int) (first int, columns *components.Columns) {
	if w.wide {
		w.store.Widen()
	}
	return w.store.Extend(n)
}

// launch gives a projectile its ID and its row.
func (w *World) launch(p *components.Projectile) {
	p.ID = components.NewID(w.tick, w.fired)
	w.fired, w.live = w.fired+1, w.live+1
	if w.hooks.running {
		w.hooks.queue.push(p)
		return
	}
	row, columns := w.extend(1)
	columns.Set(row, p)
}

// A volley is what the pellets of a shot have in common.
type volley struct {
	components.Projectile
	speed     float32
	inherited Vec
}

// load checks a shot and fills in its volley. It only reads the world.
func (w *World) load(v *volley, s *Shot, kind *kindEntry) error {
	if err := s.validate(); err != nil {
		return err
	}
	if err := w.checkDelay(s.Delay); err != nil {
		return err
	}
	k := &w.registry.versions[kind.version].Kind
	v.speed, v.inherited = cmp.Or(s.Speed, k.Speed), s.Velocity.Scale(k.Inherit)
	v.Kind, v.Position, v.Floor, v.Owner, v.User = kind.id, s.From, s.Floor, s.Owner, s.User
	v.Penetration, v.Damage = cmp.Or(s.Penetration, k.Penetration), cmp.Or(s.Damage, k.Damage)
	v.Flight = components.Flight{Tuning: kind.version, Bounces: uint16(k.Bounces)}
	v.Life = components.Life{
		Wait:  s.Delay,
		Left:  float32(float64(cmp.Or(s.Lifetime, k.Fuse, k.Lifetime)) * w.config.Rate),
		Range: cmp.Or(s.Range, k.Range, float32(math.Inf(1))),
	}
	v.Ignore = s.Ignore
	v.Height, v.Climb = s.Height, s.Climb
	if s.Muzzle == (Vec{}) {
		return nil
	}
	muzzle := s.From.Add(s.Muzzle)
	if err := muzzle.Validate(); err != nil {
		return fmt.Errorf("muzzle: %w", err)
	}
	if !w.blocksBarrel(s, k, muzzle) {
		v.Position = muzzle
	}
	return nil
}

func (w *World) checkDelay(delay float32) error {
	if delay < -float32(w.space.History()) {
		return fmt.Errorf("delay %g is before the %d ticks of history that the space has", delay, w.space.History())
	}
	return nil
}

// splitDelay returns how many ticks back a delay lies, and the time in that tick.
func splitDelay(delay float32) (ago int, time float32) {
	ago = int(max(math.Ceil(float64(-delay)), 0))
	return ago, delay + float32(ago)
}

// blocksBarrel reports whether anything lies between a shot's From and its muzzle,
// in the shot's own tick: where that was put or, for a wall, where it is as the shot starts.
func (w *World) blocksBarrel(s *Shot, k *Kind, muzzle Vec) bool {
	ago, time := splitDelay(s.Delay)
	space := (*collision.Space)(&w.space)
	view := space.Ago(ago)
	if ago == 0 && w.hooks.ago == 0 {
		view = space.Now() // which a loop over Space.Past may have turned back
	}
	barrel := collision.Ray{
		Path:   narrowphase.Path{From: geom.Vec(s.From), To: geom.Vec(muzzle), Radius: k.Radius},
		During: collision.Instant(1), Height: s.Height, Ignore: collision.Handle(s.Owner),
		Classes: collision.Link | k.Hits.classes(), Filter: layers.Filter{All: layers.Shots(s.Floor).All, None: s.Ignore},
	}
	if view.Blocked(&barrel) {
		return true
	}
	barrel.During = collision.Instant(min(time, 1))
	barrel.Classes &^= collision.Body
	return view.WallsMove() && view.Blocked(&barrel)
}

// velocity returns that of one pellet.
func (v *volley) velocity(s *Shot, pellet int) Vec {
	return gunnery.Scatter(gunnery.Aimed(s.Dir, v.speed), s.Spread, s.Seed, pellet, s.Pellets).Add(v.inherited)
}

// validateAim checks the fields that a [Shot] and an [Aim] share.
func validateAim(from, dir, velocity Vec, floor layers.Floor, ignore layers.Mask, height, climb float32) error {
	switch {
	case !from.InWorld():
		return fmt.Errorf("position %w", from.Validate())
	case floor >= layers.Floors:
		return floor.Validate()
	case dir == Vec{}:
		return errors.New("direction is zero")
	case !within(dir.X, -huge, huge) || !within(dir.Y, -huge, huge):
		return fmt.Errorf("direction %v is not finite", dir)
	case !within(velocity.X, -maxSpeed, maxSpeed) || !within(velocity.Y, -maxSpeed, maxSpeed):
		return fmt.Errorf("the shooter's velocity %v is not within ±%d", velocity, maxSpeed)
	case ignore&(layers.AllFloors|layers.Projectile) != 0:
		return fmt.Errorf("ignore %#x has a floor or the projectile layer, and may have only other layers", uint64(ignore))
	case !within(height, 0, huge):
		return outside("height", height, 0, huge)
	case !within(climb, -huge, huge):
		return fmt.Errorf("climb %g is not finite", climb)
	}
	return nil
}

func (s *Shot) validate() error {
	if err := validateAim(s.From, s.Dir, s.Velocity, s.Floor, s.Ignore, s.Height, s.Climb); err != nil {
		return err
	}
	switch {
	case s.Pellets < 0 || s.Pellets > maxPellets:
		return fmt.Errorf("pellets %d is not from 0 to %d", s.Pellets, maxPellets)
	case !within(s.Delay, -maxDelay, maxDelay):
		return outside("delay", s.Delay, -maxDelay, maxDelay)
	case !within(s.Spread, 0, 360):
		return outside("spread", s.Spread, 0, 360)
	case !within(s.Speed, 0, maxSpeed):
		return outside("speed", s.Speed, 0, maxSpeed)
	case !within(s.Lifetime, 0, maxSeconds):
		return outside("lifetime", s.Lifetime, 0, maxSeconds)
	case !within(s.Damage, 0, huge):
		return outside("damage", s.Damage, 0, huge)
	case !within(s.Penetration, 0, huge):
		return outside("penetration", s.Penetration, 0, huge)
	case !within(s.Range, 0, huge):
		return outside("range", s.Range, 0, huge)
	}
	return nil
}

// huge is the limit of a number that need only be finite.
const huge = math.MaxFloat32

func within(x, lo, hi float32) bool { return x >= lo && x <= hi }

func outside(name string, x, lo, hi float32) error {
	return fmt.Errorf("%s %g is not from %g to %g", name, x, lo, hi)
}
