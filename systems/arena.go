package systems

// An arena hands out short lists that last for one chunk, so that no flight allocates.
type arena[E stay | passage] struct{ memory []E }

func (a *arena[E]) reset() { a.memory = a.memory[:0] }

// take returns an empty list with room for n.
func (a *arena[E]) take(n int) []E {
	if len(a.memory)+n > cap(a.memory) { // the lists in use keep the old memory
		a.memory = make([]E, 0, 2*cap(a.memory)+n)
	}
	first := len(a.memory)
	a.memory = a.memory[:first+n]
	return a.memory[first : first : first+n]
}

// makeRoom moves a list that is full to a larger one.
func (a *arena[E]) makeRoom(list *[]E) {
	if len(*list) == cap(*list) {
		*list = append(a.take(2*len(*list)+2), *list...)
	}
}
