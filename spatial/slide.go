package spatial

// Slide moves a circle along the ray as a player walks: up to the first
// collider in the way, then along it. It returns where the centre ends.
// A circle that starts in contact with something can move along or away from
// it, but no deeper.
func (s *Space) Slide(r Ray) (Vec, error) {
	if err := r.Validate(); err != nil {
		return r.From, err
	}
	r.During = Window{}
	wish, gap := r.To.Sub(r.From), 2*Tolerance(r.From, r.To)
	// The centre only ever goes to the end of a sweep that was found clear.
	goal := r.To
	for range 8 {
		hit := s.obstacle(&r)
		switch {
		case hit.Collider == 0 && r.To == goal:
			return goal, nil
		case hit.Collider == 0:
			r.From, r.To = r.To, goal
			continue
		}
		contact := r.At(hit.T).Add(hit.Normal.Scale(gap))
		rest := goal.Sub(contact)
		rest = rest.Sub(hit.Normal.Scale(rest.Dot(hit.Normal)))
		if rest.Dot(wish) <= 0 { // wedged in a corner
			rest = Vec{}
		}
		r.To, goal = contact, contact.Add(rest)
		if !goal.InWorld() || !contact.InWorld() {
			break
		}
	}
	return r.From, nil
}

// obstacle is like cast, but passes over what the ray starts in and is not
// pressing into, and gives a normal for what it is.
func (s *Space) obstacle(r *Ray) (first Hit) {
	s.eachCollider(r, func(slot int32) {
		hit, ok := s.castOne(r, slot)
		if ok && hit.Inside {
			o, _ := s.frame(r, slot)
			hit.Normal, ok = o.pressed(r)
		}
		if ok && (first.Collider == 0 || s.compareHits(hit, first) < 0) {
			first = hit
		}
	})
	return first
}

// pressed returns the normal of an edge that a circle, which starts in
// contact with the outline, would move into or reach. A centre that is itself
// inside is free to walk out.
func (o outline) pressed(r *Ray) (normal Vec, found bool) {
	if _, outwards := o.closest(r.From); outwards == (Vec{}) {
		return Vec{}, false
	}
	p := r.path()
	for i := range o.edges() {
		if c, ok := o.touch(&p, i); ok {
			a, b := o.edge(i)
			away := r.From.wide().sub(closestOnSegment(a.wide(), b.wide(), r.From.wide())).unit()
			if !c.inside || away.dot(p.delta()) < 0 {
				return away.narrow(), true
			}
		}
	}
	return Vec{}, false
}
