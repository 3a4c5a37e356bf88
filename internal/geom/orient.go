package geom

import "math"

// Orient returns twice the signed area of the triangle a, b, c. Its sign is
// exact, and its value is good to more bits than a float32 has.
func Orient(a, b, c Vec) float64 {
	u, v := b.Wide().Sub(a.Wide()), c.Wide().Sub(a.Wide())
	left, right := float64(u.X*v.Y), float64(u.Y*v.X)
	if area := left - right; math.Abs(area) > 0x1p-24*math.Abs(left) {
		return area
	}
	if c == a || c == b { // as at every shared vertex
		return 0
	}
	return orientExactly(a.Wide(), b.Wide(), c.Wide())
}

// orientExactly expands the area into six products of float32 values, each of
// which a float64 holds exactly, and adds them without loss.
func orientExactly(a, b, c Vec64) float64 {
	parts := [6]float64{
		float64(a.X * b.Y), float64(-a.Y * b.X),
		float64(b.X * c.Y), float64(-b.Y * c.X),
		float64(c.X * a.Y), float64(-c.Y * a.X),
	}
	// Keep parts[:i] a sum of terms of rising size whose bits do not overlap.
	for i := range parts {
		for j := range i {
			parts[i], parts[j] = twoSum(parts[i], parts[j])
		}
	}
	var area float64
	for _, part := range parts {
		area += part
	}
	return area
}

// twoSum returns the rounded sum of a and b, and what the rounding lost.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}
