package kernel

import "math"

// pointLanes is how many points these passes take at once. They work in float64,
// and are too short to gain from wider vectors.
const pointLanes = 4

// Heading returns the velocity of a speed along a direction that is not zero.
func Heading(x, y, speed float32) (vx, vy float32) {
	wideX, wideY := float64(x), float64(y)
	scale := float64(speed) / math.Sqrt(square(wideX, wideY))
	return float32(wideX * scale), float32(wideY * scale)
}

// Headings replaces directions, which are x, y pairs, with their [Heading] plus (x, y).
func (s *Set) Headings(directions []float32, speed, x, y float32) {
	inVectors := len(directions) &^ (2*pointLanes - 1)
	s.headings(directions[:inVectors], speed, x, y)
	headings(directions[inVectors:], speed, x, y)
}

func headings(directions []float32, speed, x, y float32) {
	for i := 0; i+1 < len(directions); i += 2 {
		vx, vy := Heading(directions[i], directions[i+1], speed)
		directions[i], directions[i+1] = vx+x, vy+y
	}
}

const (
	// LiftShare is half of a float32 step, relative to a number, and half as much again.
	LiftShare = 1.5 * 0x1p-24
	// LeastLift is for near the origin, where steps shrink without end.
	LeastLift = 0x1p-32
)

// Lift returns the point at a fraction t of the way from p to q, moved along the
// normal n by just more than the rounding of that fraction and of the point. So
// if the way meets a surface there, the point is surely on the side of n.
func Lift(px, py, qx, qy, t, nx, ny float32) (x, y float32) {
	wayX, wayY := float64((float64(qx)-float64(px))*float64(t)), float64((float64(qy)-float64(py))*float64(t))
	atX, atY := float64(px)+wayX, float64(py)+wayY
	normalX, normalY := float64(nx), float64(ny)
	ofWay := math.Abs(float64(wayX*normalX) + float64(wayY*normalY))
	ofPoint := math.Abs(atX*normalX) + math.Abs(atY*normalY)
	lift := float64((ofWay+ofPoint)*LiftShare) + LeastLift
	return float32(atX + float64(normalX*lift)), float32(atY + float64(normalY*lift))
}

// Lifts replaces each of some points with its [Lift]. All but t are x, y pairs.
func (s *Set) Lifts(points, to, t, normals []float32) {
	to, normals = to[:len(points)], normals[:len(points)]
	t = t[:len(points)/2]
	inVectors := len(points) &^ (2*pointLanes - 1)
	s.lifts(points[:inVectors], to, t, normals)
	lifts(points[inVectors:], to[inVectors:], t[inVectors/2:], normals[inVectors:])
}

func lifts(points, to, t, normals []float32) {
	for i := 0; i+1 < len(points); i += 2 {
		points[i], points[i+1] = Lift(points[i], points[i+1], to[i], to[i+1], t[i/2], normals[i], normals[i+1])
	}
}
