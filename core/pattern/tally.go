package pattern

import "sync/atomic"

// A tally is a completion count. It begins at one, which stands for the start.
type tally struct {
	left atomic.Int64
	done func()
}

func newTally(done func()) *tally {
	t := &tally{done: done}
	t.left.Store(1)
	return t
}

// replace swaps one finished job for the n that it led to, before any of them
// starts. Doing both in one step is why the count reaches zero only at the end.
func (t *tally) replace(n int) {
	if t.left.Add(int64(n)-1) == 0 {
		t.done()
	}
}
