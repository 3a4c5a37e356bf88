package kernel

import "math"

// A Life has the layout of components.Life.
type Life struct{ Wait, Left, Flown, Range float32 }

// A Flight has the layout of components.Flight.
type Flight struct {
	CarryX, CarryY  float32
	Tuning, Bounces uint16
	Status          uint8
}

// Motion takes at most Batch projectiles through a tick in straight lines, in three passes:
//
//	survey  pick out the rows that are not like the commonest
//	move    find where each row would be at the end of the tick
//	land    put some of them there
//
// Points are x, y pairs.
type Motion struct {
	// The inputs of move, by row.
	Travel [Column]float32 // the displacement, for each unit of velocity
	Keep   [Column]float32 // the share of the velocity left afterwards

	// Its results. Carry is what rounding took from a position, which the next
	// move gives back, so that slow and long flights do not drift.
	To, Arrival, Carry [2 * Column]float32
	Distance           [Column]float32

	Tuning [1 + Column]int32 // by row, after one that no row has

	// The results of survey.
	Retuned  Rows // its tuning is not that of the row before
	Odd      Rows // it has some of OddStatus, or its life does not span the tick
	Marked   Rows // it has some of MarkedStatus
	Piercing Rows // see MayPierce
	Bouncing Rows // it has bounces left

	// Cut is a result of move: the rows that reach their range, all but stop, or are not [Inland].
	Cut Rows

	OddStatus, MarkedStatus uint32

	// The projectiles' own columns.
	Position, Velocity, Penetration []float32
	Lives                           []Life
	Flights                         []Flight
	Floors                          []uint8
}

const (
	// StillSquared is the square of a speed that is all but none: a millionth, rounded up.
	StillSquared = 1e-12 * (1 + 0x1p-19)
	// Inland bounds the coordinates from which no [Lift] can leave the world. It is a unit short of the edge.
	Inland = 32767
	// UsualCost is what most surfaces take of a projectile's penetration.
	UsualCost = 1
	// TopFloor is the highest there is.
	TopFloor = len(Planes{}) - 1
)

// MayPierce guesses whether a projectile will want more than its first crossing.
func MayPierce(penetration float32, bounces uint16) bool {
	return penetration > UsualCost && bounces == 0
}

// Survey must come first. The columns must be of one length.
func (s *Set) Survey(m *Motion) {
	m.Retuned, m.Odd = Rows{}, Rows{}
	m.Marked, m.Piercing = Rows{}, Rows{}
	m.Bouncing = Rows{}
	m.Tuning[0] = -1
	s.survey(m, s.inVectors(len(m.Flights)))
	survey(m, s.inVectors(len(m.Flights)))
}

func survey(m *Motion, lo int) {
	hi := len(m.Flights)
	flights, lives, penetrations := m.Flights[:hi], m.Lives[:hi], m.Penetration[:hi]
	for n := lo; n < hi; n++ {
		i, flight, life := Row(int32(n)), &flights[n], &lives[n]
		m.Carry[2*i], m.Carry[2*i+1] = flight.CarryX, flight.CarryY
		m.Tuning[1+i] = int32(flight.Tuning)
		if m.Tuning[1+i] != m.Tuning[i] {
			m.Retuned.Add(i)
		}
		if uint32(flight.Status)&m.OddStatus != 0 || life.Wait != 0 || !(life.Left > 1) {
			m.Odd.Add(i)
		}
		if uint32(flight.Status)&m.MarkedStatus != 0 {
			m.Marked.Add(i)
		}
		if flight.Bounces > 0 {
			m.Bouncing.Add(i)
		}
		if MayPierce(penetrations[n], flight.Bounces) {
			m.Piercing.Add(i)
		}
	}
}

// Move needs each row's Travel and Keep.
func (s *Set) Move(m *Motion) {
	m.Cut = Rows{}
	s.move(m, s.inVectors(len(m.Flights)))
	move(m, s.inVectors(len(m.Flights)))
}

func move(m *Motion, lo int) {
	hi := len(m.Flights)
	positions, velocities := Points[Point](m.Position)[:hi], Points[Point](m.Velocity)[:hi]
	lives, floors := m.Lives[:hi], m.Floors[:hi]
	for n := lo; n < hi; n++ {
		i, from, velocity := Row(int32(n)), positions[n], velocities[n]
		x, y := 2*i, 2*i+1
		dx, dy := float32(velocity.X*m.Travel[i]), float32(velocity.Y*m.Travel[i])
		m.To[x], m.Carry[x] = Displace(from.X, dx, m.Carry[x])
		m.To[y], m.Carry[y] = Displace(from.Y, dy, m.Carry[y])
		vx, vy := velocity.X*m.Keep[i], velocity.Y*m.Keep[i]
		m.Arrival[x], m.Arrival[y] = vx, vy
		m.Distance[i] = Length(dx, dy)
		goesOn := m.Distance[i] > 0 && lives[n].Flown+m.Distance[i] < lives[n].Range && float32(vx*vx)+float32(vy*vy) > StillSquared
		if !goesOn || !inland(from.X, from.Y) || !inland(m.To[x], m.To[y]) || int(floors[n]) > TopFloor {
			m.Cut.Add(i)
		}
	}
}

// Land writes the results of move to the columns of some rows, which have flown for the rest of the tick.
func (s *Set) Land(m *Motion, rows *Rows) {
	s.land(m, rows, s.inVectors(len(m.Flights)))
	land(m, rows, s.inVectors(len(m.Flights)))
}

func land(m *Motion, rows *Rows, lo int) {
	hi := len(m.Flights)
	positions, velocities := Points[Point](m.Position)[:hi], Points[Point](m.Velocity)[:hi]
	flights, lives := m.Flights[:hi], m.Lives[:hi]
	for n := range rows.From(lo) {
		i, life := Row(n), &lives[n]
		x, y := 2*i, 2*i+1
		positions[n], velocities[n] = Point{m.To[x], m.To[y]}, Point{m.Arrival[x], m.Arrival[y]}
		flights[n].CarryX, flights[n].CarryY = m.Carry[x], m.Carry[y]
		life.Left -= 1 - life.Wait
		life.Wait = 0
		life.Flown += m.Distance[i]
	}
}

// Displace moves one coordinate as [Set.Move] does, and returns its new carry.
func Displace(at, by, carry float32) (to, rest float32) {
	by += carry
	to = at + by
	return to, by - (to - at)
}

// Length measures a displacement as [Set.Move] does.
func Length(dx, dy float32) float32 {
	return float32(math.Sqrt(float64(float32(dx*dx) + float32(dy*dy))))
}

func inland(x, y float32) bool {
	return max(math.Float32bits(x)<<1, math.Float32bits(y)<<1) <= math.Float32bits(Inland)<<1
}
