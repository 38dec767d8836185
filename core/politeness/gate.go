// Package politeness decides when each host may next be asked. Work waits here,
// before it takes a slot of the crawl's, so that a slow or resting host holds
// up no other.
package politeness

import (
	"sync"
	"time"

	"spinneret/core/clock"
)

// A Gate admits work to hosts, in order per host. It is safe for concurrent use.
type Gate struct {
	clock clock.Clock
	limit int
	delay time.Duration

	mu      sync.Mutex
	hosts   map[string]*Host
	active  []*Host // Hosts with work that has not been finished.
	claimed int     // Places admitted, counting one for each active host that has none.
	closed  bool
}

// A Host is one host's queue and limits.
type Host struct {
	gate      *Gate
	waiting   []func()
	open      int // Expect calls without a Finish.
	admitted  int // Places held.
	unsent    int // Of those, how many have not begun their request.
	limit     int // Lowered while the host pushes back.
	successes int // Since limit last changed.
	index     int // In gate.active.
	delay     time.Duration
	next      time.Time // No request begins before this.
	stopTimer func() bool
}

// New returns a gate with a limit on requests to one host at once, and a least
// time between them. Active hosts share the limit fairly.
func New(c clock.Clock, limit int, delay time.Duration) *Gate {
	return &Gate{clock: c, limit: limit, delay: delay, hosts: map[string]*Host{}}
}

// Host returns the queue for a host name and port.
func (g *Gate) Host(name string) *Host {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.hosts[name] == nil {
		g.hosts[name] = &Host{gate: g, limit: g.limit, delay: g.delay}
	}
	return g.hosts[name]
}

// Close drops all waiting work and admits no more.
func (g *Gate) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
	for _, h := range g.hosts {
		if h.stopTimer != nil {
			h.stopTimer()
		}
	}
}

// Expect tells the gate of work for the host, which keeps a place free for it
// until the matching Finish. That spans parsing, when a host may have nothing
// waiting and yet be about to have a lot.
func (h *Host) Expect() {
	h.update(func(g *Gate) {
		if h.open++; h.open == 1 {
			h.index, g.active = len(g.active), append(g.active, h)
		}
	})
}

// Finish ends one Expect.
func (h *Host) Finish() {
	h.update(func(g *Gate) {
		if h.open--; h.open == 0 {
			last := g.active[len(g.active)-1]
			g.active[h.index], last.index = last, h.index
			g.active = g.active[:len(g.active)-1]
		}
	})
}

// Admit calls start once it has given the work one of the host's places. The
// work then calls Begin, if it has a request to send, and in any case Release.
func (h *Host) Admit(start func()) { h.update(func(*Gate) { h.waiting = append(h.waiting, start) }) }

// Begin reports whether admitted work may send its request now. It may not if
// the host has been told to rest since; then it must be admitted again.
func (h *Host) Begin() (ok bool) {
	h.update(func(g *Gate) {
		now := g.clock.Now()
		if ok = !now.Before(h.next) && h.admitted-h.unsent < h.limit; ok {
			h.unsent--
			h.next = now.Add(h.delay)
		}
	})
	return ok
}

// Release gives a place back. began is when Begin said yes, or zero.
func (h *Host) Release(began time.Time) {
	h.update(func(g *Gate) {
		h.admitted--
		if began.IsZero() {
			h.unsent--
		} else if h.delay > 0 {
			// The server saw the request a little after we sent it, and at the latest by now.
			h.rest(began.Add(min(g.clock.Now().Sub(began), 25*time.Millisecond) + h.delay))
		}
	})
}

// Pace raises the least time between requests to delay, and counts it from now.
func (h *Host) Pace(delay time.Duration) {
	h.update(func(g *Gate) {
		h.delay = max(h.delay, delay)
		h.rest(g.clock.Now().Add(h.delay))
	})
}

// SlowDown rests the host for a time and halves its limit. Answers to requests
// that were already under way when the rest began do not halve it again.
func (h *Host) SlowDown(wait time.Duration) {
	h.update(func(g *Gate) {
		now := g.clock.Now()
		if !h.next.After(now) {
			h.limit, h.successes = max(h.limit/2, 1), 0
		}
		h.rest(now.Add(wait))
	})
}

// SpeedUp notes a good answer. A lowered limit grows by one for each round of them.
func (h *Host) SpeedUp() {
	h.update(func(g *Gate) {
		if h.limit == g.limit || h.delay == 0 && h.next.After(g.clock.Now()) {
			return // An answer from before the rest says nothing about after it.
		}
		if h.successes++; h.successes >= max(h.limit, 4) {
			h.limit, h.successes = h.limit+1, 0
		}
	})
}

func (h *Host) rest(until time.Time) {
	if until.After(h.next) {
		h.next = until
	}
}

func (h *Host) claim() int { return max(h.admitted, min(h.open, 1)) }

// update makes a change, and then starts whatever may start.
func (h *Host) update(change func(*Gate)) {
	g := h.gate
	g.mu.Lock()
	before := h.claim()
	change(g)
	g.claimed += h.claim() - before
	var starts []func()
	if h.claim() < before && len(g.active) < g.limit { // What it gave up may be another's to take.
		for _, other := range g.active {
			starts = other.admit(starts)
		}
	}
	starts = h.admit(starts)
	g.mu.Unlock()
	for _, start := range starts {
		start()
	}
}

func (h *Host) admit(starts []func()) []func() {
	g := h.gate
	for len(h.waiting) > 0 && !g.closed && h.hasPlace() && h.rested() {
		g.claimed -= h.claim()
		h.admitted++
		h.unsent++
		g.claimed += h.claim()
		starts = append(starts, h.waiting[0])
		h.waiting[0], h.waiting = nil, h.waiting[1:]
	}
	return starts
}

// hasPlace lets a host have its even share, and more only from what others leave.
func (h *Host) hasPlace() bool {
	g := h.gate
	if h.admitted >= h.limit || h.delay > 0 && h.unsent > 0 {
		return false
	}
	return h.admitted < max(g.limit/max(len(g.active), 1), 1) || g.claimed < g.limit
}

// rested reports whether the host's wait is over, and if not sets a timer for it.
func (h *Host) rested() bool {
	wait := h.next.Sub(h.gate.clock.Now())
	if wait > 0 && h.stopTimer == nil {
		h.stopTimer = h.gate.clock.AfterFunc(wait, func() { h.update(func(*Gate) { h.stopTimer = nil }) })
	}
	return wait <= 0
}
