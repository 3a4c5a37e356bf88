package spatial

import "github.com/salvo-sim/salvo/internal/collision"

// CastWithoutIndex is like [Space.Cast], but tries every collider.
func (s *Space) CastWithoutIndex(r Ray) (first Hit) {
	v := s.now()
	var inner collision.Ray
	if err := v.ray(&inner, &r); err != nil {
		panic(err)
	}
	for h := range s.All() {
		c, found := v.view.Entry(&inner, collision.Handle(h))
		if !found {
			continue
		}
		var hit Hit
		hit.set(&c)
		if first.Collider == 0 || v.compareHits(hit, first) < 0 {
			first = hit
		}
	}
	return first
}
