package netcode

import (
	"fmt"
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
	"github.com/salvo-sim/salvo/spatial"
)

// A frame is the records of one tick for one client. The commonest types have
// the lowest numbers, and so the shortest codes.
type recordType uint8

const (
	recordEffect     recordType = iota // something happened to a round
	recordLaunch                       // fly these rounds, from their muzzle
	recordSound                        // a shot or a blast, of a round that is not sent
	recordAnswer                       // to a fire command
	recordWhizz                        // a round passed close by
	recordCorrection                   // a round's state at the end of the tick
	recordEntry                        // fly this round, from its state at the start of the tick
	recordOrigin                       // where later places are measured from
	recordWall                         // a wall is added or removed
	recordMaterial                     // the name of the next material
	recordLoadout                      // the client's guns
	recordArsenal

	// The rest are of version 2.
	recordStride    // a mover's next pose
	recordSteering  // a round's velocity at the start of the tick
	recordMover     // anything else about a mover
	recordRemovals  // the walls of the level that are gone
	recordDismissal // why the server has ended the connection
	recordExplosion // a blast with no projectile, or a body that one reached

	recordTypes // how many there are
)

// A record holds the fields of every type that concerns a round. The other
// types carry their own encoding in data.
type record struct {
	typ  recordType
	id   salvo.ID
	kind kindRef
	user uint64
	own  bool // the client's own player fired it

	launch   launch
	pellet   int // from 1, if only that one of the launch is meant
	state    state
	turn     turn // that goes with the state
	steering steering
	effect   effect // also the time and place of a sound, a whizz or an origin

	role   Role // of an explosion
	radius float32

	mover  int
	stride stride

	shot    uint64 // that an answer is for
	refusal Refusal
	data    []byte
}

// An effect is a salvo.Event, as far as a client can use it.
type effect struct {
	typ      components.EventType
	outcome  components.Outcome
	end      components.Reason
	time     moment // in the tick; the past of a late shot is at 0
	ahead    int    // steps of the grid along flight.ahead, or offLine
	position salvo.Vec
	floor    layers.Floor
	height   float32
	normal   salvo.Vec
	material spatial.MaterialID
	body     bool
	target   uint64
	damage   float32
}

const (
	offLine  = -1
	maxSteps = 1 << 27 // of the finest grid, across the world
)

// A frameCoder codes the records of a stream of frames, each relative to those before.
type frameCoder struct {
	bitpack.Coder
	grid      grid
	origin    salvo.Vec // on the grid
	floor     layers.Floor
	tick      uint64
	last      salvo.ID
	lastType  recordType
	lastMover int
}

func (c *frameCoder) begin(tick uint64) {
	c.tick, c.last = tick, components.NewID(tick, 0)
	c.lastType = recordEffect
}

// comesInRuns reports whether a frame that has one record of a type tends to have many together.
func (t recordType) comesInRuns() bool { return t == recordStride || t == recordSteering }

// recordType codes a record's type, and reports whether it carries on a run.
func (c *frameCoder) recordType(t *recordType) (inRun bool) {
	if c.lastType.comesInRuns() && c.Flag(*t == c.lastType) {
		*t = c.lastType
		return true
	}
	bitpack.Number(&c.Coder, t, 0, recordTypes-1)
	if *t > recordArsenal && !c.Extended() {
		c.Need(fmt.Sprint("records of type ", *t))
	}
	c.lastType = *t
	return false
}

func (c *frameCoder) record(r *record) {
	inRun := c.recordType(&r.typ)
	e := &r.effect
	switch r.typ {
	case recordEffect:
		c.id(&r.id)
		e.code(c)
	case recordLaunch:
		c.round(r)
		if r.launch.code(c); r.launch.pellets > 1 {
			bitpack.Number(&c.Coder, &r.pellet, 0, r.launch.pellets)
		}
	case recordEntry:
		c.round(r)
		r.state.code(&c.Coder)
		r.turn.code(&c.Coder)
	case recordCorrection:
		c.id(&r.id)
		r.state.code(&c.Coder)
		r.turn.code(&c.Coder)
	case recordSteering:
		c.nextID(&r.id, inRun)
		r.steering.code(&c.Coder)
	case recordStride:
		c.nextMover(&r.mover, inRun)
		r.stride.code(&c.Coder)
	case recordExplosion:
		bitpack.Fixed(&c.Coder, &r.role, 2)
		if r.role != Heard {
			c.id(&r.id)
			bitpack.Number(&c.Coder, &r.user, 4, math.MaxUint64)
		}
		c.Floats(&r.radius)
		e.code(c)
		c.Require(r.role != 0 && r.radius >= 0 && e.typ == salvo.Blast && e.end == 0 && e.ahead == offLine, "an explosion makes no sense")
	case recordSound:
		if c.Flag(e.typ == salvo.Blast) {
			e.typ = salvo.Blast
		}
		r.kind.code(&c.Coder)
		c.place(&e.position, &e.floor)
	case recordWhizz:
		c.id(&r.id)
		bitpack.Fixed(&c.Coder, &e.time, momentBits)
		c.place(&e.position, &e.floor)
	case recordAnswer:
		bitpack.Number(&c.Coder, &r.shot, 8, math.MaxUint64)
		if bitpack.Number(&c.Coder, &r.refusal, 0, lastRefusal); r.refusal == 0 {
			c.id(&r.id)
		}
	case recordOrigin:
		c.place(&e.position, &e.floor)
		c.origin, c.floor = c.grid.snap(e.position), e.floor
	default:
		r.data = c.Bytes(r.data, reliable.MaxWindow)
	}
}

func (c *frameCoder) round(r *record) {
	c.id(&r.id)
	r.kind.code(&c.Coder)
	bitpack.Number(&c.Coder, &r.user, 4, math.MaxUint64)
	r.own = c.Flag(r.own)
}

func (c *frameCoder) id(id *salvo.ID) {
	if !c.Flag(*id == c.last) {
		age := c.Golomb(c.tick-id.Tick(), 0, c.tick)
		c.last = components.NewID(c.tick-age, uint32(c.Golomb(uint64(id.Index()), 2, math.MaxUint32)))
	}
	*id = c.last
}

// nextID codes an ID by its distance from the last. Those of a run are in rising order.
func (c *frameCoder) nextID(id *salvo.ID, inRun bool) {
	if !inRun {
		c.id(id)
		return
	}
	later := c.Golomb(id.Tick()-c.last.Tick(), 1, c.tick-c.last.Tick())
	var first uint32
	if later == 0 {
		first = c.last.Index() + 1
	}
	index := first + uint32(c.Golomb(uint64(id.Index()-first), 0, math.MaxUint32))
	c.last = components.NewID(c.last.Tick()+later, index)
	*id = c.last
}

// nextMover is like nextID.
func (c *frameCoder) nextMover(id *int, inRun bool) {
	if inRun {
		first := c.lastMover + 1
		*id = first + int(c.Golomb(uint64(*id-first), 0, maxMovers))
	} else {
		bitpack.Number(&c.Coder, id, 3, maxMovers)
	}
	c.lastMover = *id
}

// place codes a point in the world, exactly: as steps from the origin if it is on the grid.
func (c *frameCoder) place(p *salvo.Vec, floor *layers.Floor) {
	if c.Flag(*floor == c.floor) {
		*floor = c.floor
	} else {
		bitpack.Fixed(&c.Coder, floor, floorBits)
	}
	if c.Flag(*p == c.grid.snap(*p)) {
		*p = salvo.V(c.steps(p.X, c.origin.X), c.steps(p.Y, c.origin.Y))
	} else {
		c.Floats(&p.X, &p.Y)
	}
	c.Require(p.InWorld(), "a place is outside the world")
}

func (c *frameCoder) steps(x, origin float32) float32 {
	step := float64(c.grid)
	n := c.Signed(int64((float64(x)-float64(origin))/step), 9, maxSteps)
	return float32(float64(origin) + float64(float64(n)*step))
}

func (e *effect) code(c *frameCoder) {
	if c.Flag(e.typ == salvo.Hit && e.outcome == salvo.OutcomeStopped && e.end == salvo.EndStopped) {
		e.typ, e.outcome, e.end = salvo.Hit, salvo.OutcomeStopped, salvo.EndStopped
	} else {
		e.codeType(&c.Coder)
		bitpack.Fixed(&c.Coder, &e.outcome, 2)
		bitpack.Fixed(&c.Coder, &e.end, 3)
		c.Require(e.typ >= salvo.Hit && e.end <= salvo.EndRemoved, "an effect is of no known type")
	}
	bitpack.Fixed(&c.Coder, &e.time, momentBits)
	if c.Flag(e.ahead != offLine) {
		bitpack.Number(&c.Coder, &e.ahead, 8, maxSteps)
	} else {
		e.ahead = offLine
		c.place(&e.position, &e.floor)
	}
	if c.Extension(e.height != 0, featureHeight) {
		c.Floats(&e.height)
	}
	if e.typ == salvo.End {
		return
	}
	if c.Flag(e.normal != salvo.Vec{}) {
		if c.Reading {
			e.normal = bearing(c.Bits(0, normalBits)).dir(normalBits).Unit()
		} else {
			c.Bits(uint64(bearingOf(e.normal, normalBits)), normalBits)
		}
	}
	bitpack.Number(&c.Coder, &e.material, 1, math.MaxUint16)
	if e.body = c.Flag(e.body); e.body {
		bitpack.Number(&c.Coder, &e.target, 4, math.MaxUint64)
		c.Floats(&e.damage)
	}
}

// lastEventType is the highest number that an event of the world may have. A client's own come next.
const lastEventType = components.EventType(Muzzle) - 1

func (e *effect) codeType(c *bitpack.Coder) {
	if c.Extension(e.typ > salvo.End, "the newer types of event") {
		bitpack.Number(c, &e.typ, 3, lastEventType)
		return
	}
	bitpack.Fixed(c, &e.typ, 3)
	c.Require(e.typ <= salvo.End, "an effect is of no known type")
}

// A syncItem starts a client afresh.
type syncItem struct {
	tick     uint64 // of the next frame
	exponent int    // the grid's step is 2 to this power
	skipped  int    // the ticks with no packet after each that has one
}

const (
	maxExponent = 10
	maxTick     = 1 << 46 // so that a float64 holds every moment
)

func (s *syncItem) code(c *bitpack.Coder) {
	bitpack.Number(c, &s.tick, 16, maxTick)
	s.exponent = int(c.Signed(int64(s.exponent), 2, maxExponent))
	if c.Extended() {
		bitpack.Number(c, &s.skipped, 0, math.MaxUint16)
	}
}

func (s *syncItem) grid() grid { return grid(math.Ldexp(1, s.exponent)) }
