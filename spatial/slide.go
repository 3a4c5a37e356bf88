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
		hit, ok := s.castOne(r, slot, 1)
		if ok && hit.Inside {
			o, _ := s.frame(r, slot)
			var c piece
			c, ok = o.pressed(r)
			hit = s.hit(slot, c)
		}
		if ok && (first.Collider == 0 || s.compareHits(hit, first) < 0) {
			first = hit
		}
	})
	return first
}

// pressed returns where a circle, which starts in contact with the outline,
// would go deeper into it. A centre that is itself inside is free to walk out.
func (o outline) pressed(r *Ray) (piece, bool) {
	nearest, outwards := o.closest(r.From)
	if outwards == (Vec{}) {
		return piece{}, false
	}
	p := r.path()
	for i := range o.edges() {
		if c, ok := o.touch(&p, i); ok && c.inside {
			a, b := o.edge(i)
			if away := r.From.wide().sub(closestOnSegment(a.wide(), b.wide(), r.From.wide())).unit(); away.dot(p.delta()) < 0 {
				return piece{normal: away.narrow()}, true
			}
		}
	}
	// Its other edges are in the way only if they come nearer than this one is.
	p.radius = max(nearest.Sub(r.From).Len()-2*Tolerance(r.From, r.To), 0)
	c, ok := o.first(&p, 1)
	return c, ok && !c.inside
}
