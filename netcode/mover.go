package netcode

import (
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

// A mover is a collider that is sent by number, since it may change in every
// tick: a replicated body, or a wall that has changed before. Its poses arrive
// exactly, as their residuals from what the last few predict.

// maxMovers is as many colliders as a space holds, twice over for those that are replaced in one tick.
const maxMovers = 1 << 20

// A pose is a collider's x, y and angle.
type pose [3]float32

// poseOf adds zero to clear the sign of an angle of -0, which a wall's encoding does not keep.
func poseOf(c *spatial.Collider) pose { return pose{c.Position.X, c.Position.Y, c.Angle + 0} }

func (p pose) angle() float32 { return p[2] }

func (p pose) position() salvo.Vec { return salvo.V(p[0], p[1]) }

func (p pose) applyTo(c *spatial.Collider) { c.Position, c.Angle = p.position(), p.angle() }

// A stride is the residuals of one pose.
type stride [len(pose{})]residual

func strideBetween(predicted, actual pose) (s stride) {
	for axis := range s {
		s[axis] = residualOf(actual[axis], predicted[axis])
	}
	return s
}

func (s stride) from(predicted pose) (p pose) {
	for axis := range p {
		p[axis] = s[axis].from(predicted[axis])
	}
	return p
}

func (s *stride) code(c *bitpack.Coder) {
	for axis := range s {
		s[axis].code(c)
	}
}

// A poseHistory is the poses that a mover's last moves left it in, newest first.
// Five predict an eased door to a few bits.
type poseHistory [5]pose

func restingAt(p pose) (h poseHistory) {
	for i := range h {
		h[i] = p
	}
	return h
}

func (h *poseHistory) push(p pose) {
	copy(h[1:], h[:])
	h[0] = p
}

// predict extrapolates each axis by Newton's backward differences. It stops
// before the smallest, beyond which they are only noise.
func (h *poseHistory) predict() (next pose) {
	for axis := range next {
		var differences [len(h)]float64
		for i := range h {
			differences[i] = float64(h[i][axis])
		}
		sum, smallest := 0.0, math.Inf(1)
		for order := 1; order < len(h); order++ {
			sum += differences[0]
			for i := range len(h) - order {
				differences[i] -= differences[i+1]
			}
			if size := math.Abs(differences[0]); size < smallest {
				smallest = size
				next[axis] = predictable(sum)
			}
		}
	}
	return next
}

// A moverUpdate is anything that a client is told of a mover, other than its next stride.
type moverUpdate struct {
	id   int
	gone bool

	defined  bool // the collider is new to the client, or has changed in more than its pose
	collider spatial.Collider

	sent [len(pose{})]bool // the axes of the pose that the client may not have
	pose pose

	followed bool                           // strides come next, so the client needs the history
	swept    bool                           // in this tick it moved to its pose from the one before
	earlier  [len(poseHistory{}) - 1]stride // each pose from the one after it
}

func (u *moverUpdate) code(c *bitpack.Coder) {
	bitpack.Number(c, &u.id, 3, maxMovers)
	if u.gone = c.Flag(u.gone); u.gone {
		return
	}
	for axis := range u.pose {
		if u.sent[axis] = c.Flag(u.sent[axis]); u.sent[axis] {
			c.Floats(&u.pose[axis])
		}
	}
	if u.followed = c.Flag(u.followed); u.followed {
		u.swept = c.Flag(u.swept)
		for i := range u.earlier {
			u.earlier[i].code(c)
		}
	}
	if u.defined = c.Flag(u.defined); u.defined {
		u.collider.Body = c.Flag(u.collider.Body)
		codeWall(c, &u.collider)
	}
}
