package race

import (
	"cmp"
	"container/heap"
	"sync"
	"time"
)

// A virtualClock jumps from one event to the next. Whoever drives it fires one
// event, and waits for every goroutine to block before the next. Goroutines may
// set events in any order meanwhile, so a tie goes by rank and not by arrival:
// that is what makes real goroutines repeatable.
type virtualClock struct {
	mu     sync.Mutex
	now    time.Duration
	events events
	serial int
}

// The ranks of events that belong to no visit. A visit's rank is its number.
const (
	timerRank = -2
	storeRank = -1
)

type event struct {
	at           time.Duration
	rank, serial int
	index        int // In the heap, or -1.
	fire         func()
}

func (c *virtualClock) elapsed() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// Now implements clock.Clock.
func (c *virtualClock) Now() time.Time { return time.Unix(1e9, 0).Add(c.elapsed()) }

// AfterFunc implements clock.Clock.
func (c *virtualClock) AfterFunc(d time.Duration, f func()) func() bool {
	e := c.after(d, timerRank, f)
	return func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return e.index >= 0 && heap.Remove(&c.events, e.index) != nil
	}
}

func (c *virtualClock) after(d time.Duration, rank int, fire func()) *event {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.serial++
	e := &event{at: c.now + max(d, 0), rank: rank, serial: c.serial, fire: fire}
	heap.Push(&c.events, e)
	return e
}

// sleep blocks for d. Even for none, it waits its turn.
func (c *virtualClock) sleep(d time.Duration, rank int) {
	woken := make(chan struct{})
	c.after(d, rank, func() { close(woken) })
	<-woken
}

// tick fires the next event, if there is one.
func (c *virtualClock) tick() bool {
	c.mu.Lock()
	if len(c.events) == 0 {
		c.mu.Unlock()
		return false
	}
	e := heap.Pop(&c.events).(*event)
	c.now = e.at
	c.mu.Unlock()
	e.fire()
	return true
}

type events []*event

func (h events) Len() int { return len(h) }

func (h events) Less(i, j int) bool {
	a, b := h[i], h[j]
	if a.at != b.at {
		return a.at < b.at
	}
	return cmp.Or(a.rank-b.rank, a.serial-b.serial) < 0
}

func (h events) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *events) Push(x any) {
	e := x.(*event)
	e.index, *h = len(*h), append(*h, e)
}

func (h *events) Pop() any {
	e := (*h)[len(*h)-1]
	e.index, *h = -1, (*h)[:len(*h)-1]
	return e
}
