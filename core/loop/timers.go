package loop

import "math"

// A timerHeap holds Node's timers as Node does: one list for each duration, and
// the lists in a min-heap by expiry. The shape shows when timers are late, for
// a list is then emptied of its due timers before the next list is looked at.
type timerHeap struct {
	lists    minHeap[timerList]
	byLength map[float64]*timerList
	orders   int
}

type timerList struct {
	length float64
	expiry float64
	order  int
	timers queue
	dead   bool
}

func newTimerHeap() timerHeap {
	return timerHeap{
		byLength: map[float64]*timerList{},
		lists: minHeap[timerList]{
			less: func(a, b *timerList) bool { return a.expiry < b.expiry || a.expiry == b.expiry && a.order < b.order },
			dead: func(l *timerList) bool { return l.dead },
		},
	}
}

// add starts a timer. Node counts whole milliseconds, and at least one.
func (h *timerHeap) add(j *job) {
	j.Delay = max(1, math.Trunc(j.Delay))
	j.due = math.Floor(j.At) + j.Delay
	if h.byLength[j.Delay] == nil {
		h.open(&timerList{length: j.Delay, expiry: j.due})
	}
	h.byLength[j.Delay].timers.push(j)
}

func (h *timerHeap) open(list *timerList) {
	h.orders++
	list.order = h.orders
	h.byLength[list.length] = list
	h.lists.push(list)
}

func (h *timerHeap) drop(list *timerList) {
	if !list.dead {
		list.dead = true
		delete(h.byLength, list.length)
	}
}

// forget drops the list of a cancelled timer, if it was the last.
func (h *timerHeap) forget(j *job) {
	if list := h.byLength[j.Delay]; list != nil && list.timers.peek() == nil {
		h.drop(list)
	}
}

// requeue puts a list back by the expiry of its first timer, behind its equals.
func (h *timerHeap) requeue(list *timerList) {
	if list.dead {
		return
	}
	h.drop(list)
	if first := list.timers.peek(); first != nil {
		h.open(&timerList{length: list.length, expiry: first.due, timers: list.timers})
	}
}

func (h *timerHeap) nextExpiry() float64 {
	if list := h.lists.peek(); list != nil {
		return list.expiry
	}
	return math.Inf(1)
}

// runTimers is the timers phase. It reads the clock once, so a timer that falls
// due while it runs waits for the next turn.
func (n *node) runTimers(starting bool) {
	n.phase = PhaseTimers
	h, now := &n.timers, n.timerClock(starting)
	switch next := h.nextExpiry(); {
	case math.IsInf(next, 1):
		n.pass("No timer is set, so the timers phase has nothing to run.")
	case next > now:
		n.pass("The top of the timer heap is not due until ", ms(next), ", so the timers phase has nothing to run.")
	}
	for h.nextExpiry() <= now {
		list := h.lists.peek()
		h.lists.pop()
		for j := list.timers.peek(); j != nil && j.due <= now; j = list.timers.peek() {
			n.retire(j)
			next := list.timers.peek()
			n.turn.More = next != nil && next.due <= now || h.nextExpiry() <= now
			n.run(j, "The ", ms(j.Delay), " timer ", name(j), " is at the top of the heap and was due at ", ms(j.due), ", so the timers phase runs it.")
		}
		h.requeue(list)
	}
}

// timerClock is the time that the timers phase sees. For a 1 ms timer that was
// set just now, real Node's answer depends on whether its clock has ticked:
// usually it has while the loop starts, and has not within a turn.
func (n *node) timerClock(starting bool) float64 {
	list := n.timers.lists.peek()
	if list == nil || list.length > 1 {
		return n.now
	}
	timer := list.timers.peek()
	if timer.raced || n.now-timer.At >= 1 {
		return n.now
	}
	ticked := starting
	if n.immediateWaits() {
		timer.raced = true
		immediate := n.immediates.peek()
		first := "a 0 ms timer really waits 1 ms, and here the clock has already ticked, so " + name(timer) + " runs before the immediate " + name(immediate) + "."
		second := "a 0 ms timer really waits 1 ms, and here the clock has not ticked yet, so the immediate " + name(immediate) + " runs before " + name(timer) + "."
		if !starting {
			first, second = second, first
		}
		if ticked = n.race(first, second) != starting; !ticked {
			return min(n.now, timer.due-1)
		}
	}
	if ticked {
		n.now = max(n.now, timer.due)
	}
	return n.now
}
