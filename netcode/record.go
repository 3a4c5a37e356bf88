package netcode

import (
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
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
)

// A record holds the fields of every type that concerns a round. The other
// types carry their own encoding in data.
type record struct {
	typ  recordType
	id   salvo.ID
	kind kindRef
	user uint64
	own  bool // the client's own player fired it

	launch launch
	pellet int // from 1, if only that one of the launch is meant
	state  state
	effect effect // also the time and place of a sound, a whizz or an origin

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
	coder
	grid   grid
	origin salvo.Vec // on the grid
	floor  layers.Floor
	tick   uint64
	last   salvo.ID
}

func (c *frameCoder) begin(tick uint64) { c.tick, c.last = tick, components.NewID(tick, 0) }

func (c *frameCoder) record(r *record) {
	number(&c.coder, &r.typ, 0, recordArsenal)
	e := &r.effect
	switch r.typ {
	case recordEffect:
		c.id(&r.id)
		e.code(c)
	case recordLaunch:
		c.round(r)
		if r.launch.code(c); r.launch.pellets > 1 {
			number(&c.coder, &r.pellet, 0, r.launch.pellets)
		}
	case recordEntry:
		c.round(r)
		r.state.code(&c.coder)
	case recordCorrection:
		c.id(&r.id)
		r.state.code(&c.coder)
	case recordSound:
		if c.flag(e.typ == salvo.Blast) {
			e.typ = salvo.Blast
		}
		r.kind.code(&c.coder)
		c.place(&e.position, &e.floor)
	case recordWhizz:
		c.id(&r.id)
		fixed(&c.coder, &e.time, momentBits)
		c.place(&e.position, &e.floor)
	case recordAnswer:
		number(&c.coder, &r.shot, 8, math.MaxUint64)
		if number(&c.coder, &r.refusal, 0, lastRefusal); r.refusal == 0 {
			c.id(&r.id)
		}
	case recordOrigin:
		c.place(&e.position, &e.floor)
		c.origin, c.floor = c.grid.snap(e.position), e.floor
	default:
		r.data = c.bytes(r.data, maxWindow)
	}
}

func (c *frameCoder) round(r *record) {
	c.id(&r.id)
	r.kind.code(&c.coder)
	number(&c.coder, &r.user, 4, math.MaxUint64)
	r.own = c.flag(r.own)
}

func (c *frameCoder) id(id *salvo.ID) {
	if !c.flag(*id == c.last) {
		age := c.golomb(c.tick-id.Tick(), 0, c.tick)
		c.last = components.NewID(c.tick-age, uint32(c.golomb(uint64(id.Index()), 2, math.MaxUint32)))
	}
	*id = c.last
}

// place codes a point in the world, exactly: as steps from the origin if it is on the grid.
func (c *frameCoder) place(p *salvo.Vec, floor *layers.Floor) {
	if c.flag(*floor == c.floor) {
		*floor = c.floor
	} else {
		fixed(&c.coder, floor, floorBits)
	}
	if c.flag(*p == c.grid.snap(*p)) {
		*p = salvo.V(c.steps(p.X, c.origin.X), c.steps(p.Y, c.origin.Y))
	} else {
		c.floats(&p.X, &p.Y)
	}
	c.require(p.InWorld(), "a place is outside the world")
}

func (c *frameCoder) steps(x, origin float32) float32 {
	step := float64(c.grid)
	n := c.signed(int64((float64(x)-float64(origin))/step), 9, maxSteps)
	return float32(float64(origin) + float64(float64(n)*step))
}

func (e *effect) code(c *frameCoder) {
	if c.flag(e.typ == salvo.Hit && e.outcome == salvo.OutcomeStopped && e.end == salvo.EndStopped) {
		e.typ, e.outcome, e.end = salvo.Hit, salvo.OutcomeStopped, salvo.EndStopped
	} else {
		fixed(&c.coder, &e.typ, 3)
		fixed(&c.coder, &e.outcome, 2)
		fixed(&c.coder, &e.end, 3)
		c.require(e.typ >= salvo.Hit && e.typ <= salvo.End && e.end <= salvo.EndRemoved, "an effect is of no known type")
	}
	fixed(&c.coder, &e.time, momentBits)
	if c.flag(e.ahead != offLine) {
		number(&c.coder, &e.ahead, 8, maxSteps)
	} else {
		e.ahead = offLine
		c.place(&e.position, &e.floor)
	}
	if e.typ == salvo.End {
		return
	}
	if c.flag(e.normal != salvo.Vec{}) {
		if c.reading {
			e.normal = bearing(c.read(normalBits)).dir(normalBits).Unit()
		} else {
			c.bits(uint64(bearingOf(e.normal, normalBits)), normalBits)
		}
	}
	number(&c.coder, &e.material, 1, math.MaxUint16)
	if e.body = c.flag(e.body); e.body {
		number(&c.coder, &e.target, 4, math.MaxUint64)
		c.floats(&e.damage)
	}
}

// A syncItem starts a client afresh.
type syncItem struct {
	tick     uint64 // of the next frame
	exponent int    // the grid's step is 2 to this power
}

const (
	maxExponent = 10
	maxTick     = 1 << 46 // so that a float64 holds every moment
)

func (s *syncItem) code(c *coder) {
	number(c, &s.tick, 16, maxTick)
	s.exponent = int(c.signed(int64(s.exponent), 2, maxExponent))
}

func (s *syncItem) grid() grid { return grid(math.Ldexp(1, s.exponent)) }
