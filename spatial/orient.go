package spatial

import "math"

// orient returns twice the signed area of the triangle a, b, c. Its sign is
// exact, and its value is good to more bits than a float32 has.
func orient(a, b, c Vec) float64 {
	u, v := b.wide().sub(a.wide()), c.wide().sub(a.wide())
	left, right := float64(u.x*v.y), float64(u.y*v.x)
	if area := left - right; math.Abs(area) > 0x1p-24*math.Abs(left) {
		return area
	}
	return orientExactly(a.wide(), b.wide(), c.wide())
}

// orientExactly expands the area into six products of float32 values, each of
// which a float64 holds exactly, and adds them without loss.
func orientExactly(a, b, c vec64) float64 {
	parts := [6]float64{
		float64(a.x * b.y), float64(-a.y * b.x),
		float64(b.x * c.y), float64(-b.y * c.x),
		float64(c.x * a.y), float64(-c.y * a.x),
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
