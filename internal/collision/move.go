package collision

import (
	"fmt"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A place is where a collider is. Only that of a body's first hitbox has a pose.
type place struct {
	track
	// Leeway holds the positions at which the body is surely within both its
	// proxy and the world, so that a move there needs no other check. A still wall has none.
	leeway     geom.Bounds
	reach      float32 // from its position to the furthest point of its hitboxes, with their padding
	generation uint32  // zero if the slot is empty
	root       int32
}

// A track is the part of a place that has a history.
type track struct {
	narrowphase.Motion        // of the tick editedAt; End is where it still is
	edit               int32  // its entry in that tick's page
	editedAt           uint64 // a stamp, or zero if it is too long ago to matter
	moved              bool   // it was moved, turned or teleported then
	turns              bool   // its proxy holds it at any angle
}

// motionIn returns the motion in the tick of a stamp, which is not before the
// last edit, and whether it was moved at all.
func (t *track) motionIn(stamp uint64) (m narrowphase.Motion, moved bool) {
	if t.editedAt == stamp {
		return t.Motion, t.moved
	}
	return narrowphase.Motion{Start: t.End, End: t.End}, false
}

// roomFor returns the place of h's body if that can go to a position with no
// other change, and otherwise nil.
func (s *Space) roomFor(h Handle, position geom.Vec) *place {
	slot := uint(uint32(h))
	if slot >= uint(len(s.places)) || s.readers > 0 {
		return nil
	}
	own := &s.places[slot]
	p := &s.places[own.root]
	if own.generation != h.generation() || own.root == 0 || !p.leeway.Contains(position) {
		return nil
	}
	return p
}

// Move puts a body at a position, sweeping it there in this tick.
func (s *Space) Move(h Handle, position geom.Vec) error {
	if p := s.roomFor(h, position); p != nil {
		s.note(p.root, p)
		p.End.Position, p.moved = position, true
		return nil
	}
	p, err := s.checkMove("move", h, position)
	if err == nil {
		s.setPose(p, narrowphase.Pose{Position: position, Angle: p.End.Angle})
		s.reindex(p.root)
	}
	return err
}

// MoveAll moves each of the bodies or, if one cannot be moved, none.
func (s *Space) MoveAll(handles []Handle, positions []geom.Vec) error {
	if len(handles) != len(positions) {
		return fmt.Errorf("move: %d handles have %d positions", len(handles), len(positions))
	}
	for i, h := range handles {
		if s.roomFor(h, positions[i]) != nil {
			continue
		}
		if _, err := s.checkMove("move", h, positions[i]); err != nil {
			return fmt.Errorf("body %d of %d: %w", i+1, len(handles), err)
		}
	}
	for i, h := range handles {
		p := &s.places[s.places[h.slot()].root]
		s.note(p.root, p)
		p.End.Position, p.moved = positions[i], true
		if !p.leeway.Contains(positions[i]) {
			s.refit(p.root)
		}
	}
	s.proxies.commit()
	return nil
}

// Teleport puts a body at a position, and sweeps nothing of this tick's motion so far.
func (s *Space) Teleport(h Handle, position geom.Vec) error {
	p, err := s.checkMove("teleport", h, position)
	if err != nil {
		return err
	}
	s.setPose(p, narrowphase.Pose{Position: position, Angle: p.End.Angle})
	p.Start, p.Turn = p.End, 0
	if !p.leeway.Contains(position) {
		s.reindex(p.root)
	}
	return nil
}

func (s *Space) checkMove(verb string, h Handle, position geom.Vec) (*place, error) {
	r, err := s.find(h)
	if err != nil {
		return nil, fmt.Errorf("%s %w", verb, err)
	}
	p := &s.places[r.root]
	if err := s.fits(r.root, narrowphase.Pose{Position: position, Angle: p.End.Angle}); err != nil {
		return nil, fmt.Errorf("%s %v: %w", verb, h, err)
	}
	return p, nil
}

// Turn puts a body at an angle, sweeping it there the shorter way in this tick.
func (s *Space) Turn(h Handle, degrees float32) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("turn %w", err)
	}
	p := &s.places[r.root]
	pose := narrowphase.Pose{Position: p.End.Position, Angle: degrees}
	roomy := p.turns && p.leeway.Contains(pose.Position) && finite(degrees)
	if !roomy {
		if err := s.fits(r.root, pose); err != nil {
			return fmt.Errorf("turn %v: %w", h, err)
		}
	}
	s.setPose(p, pose)
	p.Turn, p.turns = float32(withinHalfTurn(float64(degrees)-float64(p.Start.Angle))), true
	if !roomy {
		s.reindex(r.root)
	}
	return nil
}

func withinHalfTurn(degrees float64) float64 {
	if math.Abs(degrees) <= 180 {
		return degrees
	}
	return math.Remainder(degrees, 360)
}

// fits reports an error if a body in a pose would not be in the world.
func (s *Space) fits(root int32, pose narrowphase.Pose) error {
	for slot := root; slot != 0; slot = s.records[slot].next {
		if err := validatePose(&s.records[slot].shape, pose); err != nil {
			return err
		}
	}
	return nil
}

func (s *Space) setPose(p *place, pose narrowphase.Pose) {
	s.note(p.root, p)
	p.End, p.moved = pose, true
}

// SetVelocity sets the velocity at which a body moves by itself.
func (s *Space) SetVelocity(h Handle, velocity geom.Vec) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("set the velocity of %w", err)
	}
	if !velocity.Finite() {
		return fmt.Errorf("set the velocity of %v: %v is not finite", h, velocity)
	}
	root := &s.records[r.root]
	class := root.Class
	s.setDrive(r.root, velocity, root.spin)
	if root.Class != class { // a wall has become a body
		s.reindex(r.root)
	}
	return nil
}

// SetSpin sets the rate at which a collider turns by itself.
func (s *Space) SetSpin(h Handle, spin float32) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("set the spin of %w", err)
	}
	if err := validateSpin(spin); err != nil {
		return fmt.Errorf("set the spin of %v: %w", h, err)
	}
	s.setDrive(r.root, s.records[r.root].velocity, spin)
	return nil
}

func (s *Space) setDrive(root int32, velocity geom.Vec, spin float32) {
	r := s.edit(root)
	r.velocity, r.spin = velocity, spin
	if !velocity.IsZero() {
		r.makeBody()
	}
	i, was := slices.BinarySearch(s.driven, root)
	switch is := r.driven(); {
	case is && !was:
		s.driven = slices.Insert(s.driven, i, root)
	case was && !is:
		s.driven = slices.Delete(s.driven, i, i+1)
	}
}

func (d *drive) driven() bool { return !d.velocity.IsZero() || d.spin != 0 }

// BeginTick moves and turns what does so by itself, by a tick of the given seconds.
func (s *Space) BeginTick(seconds float64) {
	for i := 0; i < len(s.driven) && s.readers == 0; i++ {
		s.drive(s.driven[i], seconds)
	}
	s.proxies.commit()
}

// drive leaves a body where it is at the edge of the world.
func (s *Space) drive(root int32, seconds float64) {
	p, d := &s.places[root], s.records[root].drive
	if d.position.Narrow() != p.End.Position {
		d.position = p.End.Position.Wide()
	}
	if float32(d.angle) != p.End.Angle {
		d.angle = float64(p.End.Angle)
	}
	turn := float64(float64(d.spin) * seconds)
	d.position = d.position.Add(d.velocity.Wide().Scale(seconds))
	if turn != 0 {
		d.angle = withinHalfTurn(d.angle + turn)
	}
	pose := narrowphase.Pose{Position: d.position.Narrow(), Angle: float32(d.angle)}
	roomy := p.leeway.Contains(pose.Position) && (turn == 0 || p.turns)
	if !(math.Abs(float64(p.Turn)+turn) <= maxTurn) || !roomy && s.fits(root, pose) != nil {
		return
	}
	s.saveSlot(root)
	s.records[root].drive = d // the past has no use for it, so this is no edit
	s.setPose(p, pose)
	p.Turn += float32(turn)
	p.turns = p.turns || turn != 0
	if !roomy {
		s.refit(root)
	}
}

// maxTurn is the most degrees in one tick: the greatest spin for a second, after a Turn, with room to spare.
const maxTurn = 4 * maxSpin

// EndTick completes this tick's moves: the next sweeps start from here.
func (s *Space) EndTick() {
	if s.readers > 0 {
		return
	}
	s.restWalls()
	s.saveOldestTick()
	s.history.turn()
	s.tightenProxies()
	s.proxies.expire(s.history.stamp(), s.history.keep)
	s.proxies.commit()
}
