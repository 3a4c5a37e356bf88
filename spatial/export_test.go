package spatial

// CastWithoutIndex is like [Space.Cast], but tries every collider.
func (s *Space) CastWithoutIndex(r Ray) (first Hit) {
	for h := range s.All() {
		if slot := h.slot(); s.records[slot].root == slot && slot != s.bodyOf(r.Ignore) {
			s.castBody(&r, slot, &first)
		}
	}
	return first
}
