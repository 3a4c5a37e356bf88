package kernel

import "math"

// Motion holds the inputs and results of [Set.Move], by row. Points are x, y pairs.
type Motion struct {
	Travel [Column]float32 // the displacement, for each unit of velocity
	Keep   [Column]float32 // the share of the velocity left afterwards

	To, Velocity, Carry [2 * Column]float32
	Distance            [Column]float32
}

// Move flies at most Batch rows in straight lines. Carry is what rounding
// took from each position the last time, and is given back, so that slow and
// long flights do not drift. Move reports whether any position, before or
// after, is NaN or beyond Limit.
func (s *Set) Move(m *Motion, position, velocity, carry []float32) (strays bool) {
	rows := len(position) / 2
	velocity, carry = velocity[:2*rows], carry[:2*rows]
	whole := rows &^ (s.width - 1)
	strays = s.move(m, position[:2*whole], velocity, carry)
	return move(m, position, velocity, carry, whole) || strays
}

func move(m *Motion, position, velocity, carry []float32, first int) (strays bool) {
	for i := first; i < len(position)/2; i++ {
		x, y := 2*i, 2*i+1
		dx, dy := float32(velocity[x]*m.Travel[i]), float32(velocity[y]*m.Travel[i])
		m.To[x], m.Carry[x] = Displace(position[x], dx, carry[x])
		m.To[y], m.Carry[y] = Displace(position[y], dy, carry[y])
		m.Velocity[x], m.Velocity[y] = velocity[x]*m.Keep[i], velocity[y]*m.Keep[i]
		m.Distance[i] = Length(dx, dy)
		strays = strays || !inside(position[x], position[y]) || !inside(m.To[x], m.To[y])
	}
	return strays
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

func inside(x, y float32) bool {
	return max(math.Float32bits(x)<<1, math.Float32bits(y)<<1) <= math.Float32bits(Limit)<<1
}
