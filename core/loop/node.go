package loop

import "math"

// narratedTurns is how many turns of Node's loop show even their empty phases.
const narratedTurns = 40

// node is libuv's loop from version 1.45 on, as Node 20 drives it: timers run
// once before the loop, and then at the end of each turn.
type node struct {
	*state
	module bool
	turns  int

	timers     timerHeap
	pool       pool
	inFlight   minHeap[job] // Work in the pool, and data on its way through the kernel.
	pending    queue
	ready      queue
	immediates queue
	closing    queue
}

func newNode(s *state, module bool) *node {
	return &node{state: s, module: module, timers: newTimerHeap(), inFlight: byDueTime()}
}

func (n *node) accept(j *job) bool {
	switch j.Op {
	case OpTimer:
		n.timers.add(j)
		n.move(j, TimerHeap, j.due, ms(j.Delay)+" timer, due at "+ms(j.due))
	case OpImmediate:
		n.enqueue(&n.immediates, j, CheckQueue)
	case OpDefer:
		n.enqueue(&n.pending, j, PendingQueue)
	case OpClose:
		n.enqueue(&n.closing, j, CloseQueue)
	case OpWork:
		n.submit(j)
	case OpFetch, OpMessage:
		n.inFlight.push(j)
		n.move(j, Kernel, j.due, "ready at "+ms(j.due))
	case OpHold:
		n.move(j, Kernel, math.MaxInt32, "open")
	default:
		return false
	}
	return true
}

func (n *node) cancel(j *job) {
	if j.Op == OpTimer {
		n.timers.forget(j)
	}
}

func (n *node) enqueue(q *queue, j *job, place Place) {
	q.push(j)
	n.move(j, place, 0, "")
}

func (n *node) loop() {
	if n.module { // Node read the module's file through the loop, so its body ran in the poll phase.
		n.finishTurn()
	} else if n.refs > 0 {
		n.runTimers(true)
	}
	for !n.closed {
		if n.refs == 0 {
			n.pause() // A beforeExit listener may bring more work.
			continue
		}
		n.turns++
		n.spin()
		n.runPending(true)
		n.prepare()
		n.poll()
		n.finishTurn()
	}
}

func (n *node) finishTurn() {
	for i := 0; i < 8 && n.pending.peek() != nil; i++ { // libuv's bound, against starvation.
		n.runPending(false)
	}
	n.check()
	n.close()
	n.runTimers(false)
}

// pass notes a phase that has nothing to run.
func (n *node) pass(sentence ...string) {
	if n.turns <= narratedTurns && n.refs > 0 {
		n.say(sentence...)
	}
}

func (n *node) runPending(narrate bool) {
	n.phase = PhasePending
	batch := n.pending.take()
	if narrate && batch.peek() == nil {
		n.pass("No I/O callback was put off from earlier, so the pending phase has nothing to run.")
	}
	for j := batch.peek(); j != nil; j = batch.peek() {
		n.run(j, "libuv knew the result of ", name(j), " at once but never calls back at once, so it runs now, in the pending phase.")
	}
}

func (n *node) prepare() {
	n.phase = PhasePrepare
	if n.immediateWaits() {
		n.pass("An immediate is waiting, so Node’s idle handle is on, and it will keep the poll phase from blocking.")
	} else {
		n.pass("The idle and prepare phases are Node’s own housekeeping, and never run your code.")
	}
}

func (n *node) immediateWaits() bool {
	for _, j := range n.immediates {
		if j.ref {
			return true
		}
	}
	return false
}

func (n *node) poll() {
	n.phase = PhasePoll
	n.block()
	if n.collect(n.now) {
		n.say("The kernel reports finished I/O, so its callbacks join the poll queue.")
	}
	batch := n.ready.take()
	for j := batch.peek(); j != nil; j = batch.peek() {
		n.run(j, "The I/O for ", name(j), " has finished, so the poll phase runs its callback.")
	}
}

// block is the poll phase's wait: none if another phase has work, else until
// I/O or the next timer, whichever is first.
func (n *node) block() {
	io, timer := math.Inf(1), n.timers.nextExpiry()
	if j := n.inFlight.peek(); j != nil {
		io = j.due
	}
	switch {
	case n.ready.peek() != nil || io <= n.now || n.refs == 0:
	case n.immediateWaits():
		n.pass("An immediate is waiting, so the poll phase looks for I/O without blocking, and finds none.")
	case n.closing.peek() != nil || n.pending.peek() != nil:
		n.pass("A close or pending callback is waiting, so the poll phase does not block.")
	case timer <= n.now:
		n.pass("A timer is already due, so the poll phase does not block.")
	case timer < io:
		n.say("Nothing is ready, so the poll phase blocks for ", ms(timer-n.now), ", until the next timer is due.")
		n.sleepUntil(timer + n.now - math.Floor(n.now)) // libuv sleeps for whole milliseconds.
	case math.IsInf(io, 1):
		n.say("Nothing is ready and there is no timer, but a handle is open, so the poll phase blocks for ever.")
		n.turn.Stuck = true
		n.pause()
	case math.IsInf(timer, 1):
		n.say("Nothing is ready and there is no timer, so the poll phase blocks until I/O finishes, ", ms(io-n.now), " from now.")
		n.sleepUntil(io)
	default:
		n.say("The poll phase may block for ", ms(timer-n.now), ", until the next timer, but I/O wakes it after ", ms(io-n.now), ".")
		n.sleepUntil(io)
	}
}

// collect moves the I/O that has finished by then to the poll queue, and
// reports whether there was any.
func (n *node) collect(then float64) (found bool) {
	for j := n.inFlight.peek(); j != nil && j.due <= then; j = n.inFlight.peek() {
		n.inFlight.pop()
		n.enqueue(&n.ready, j, PollQueue)
		found = true
	}
	n.startWork(then)
	return found
}

func (n *node) check() {
	n.phase = PhaseCheck
	batch := n.immediates.take()
	if batch.peek() == nil {
		n.pass("No immediate is queued, so the check phase has nothing to run.")
	}
	for j := batch.peek(); j != nil; j = batch.peek() {
		n.retire(j)
		n.turn.More = batch.peek() != nil
		n.run(j, "The check phase runs the immediates that were queued before it began, and ", name(j), " is next.")
	}
}

func (n *node) close() {
	n.phase = PhaseClose
	batch := *n.closing.take()
	if len(batch) == 0 {
		n.pass("No handle is closing, so the close phase has nothing to run.")
	}
	for i := len(batch) - 1; i >= 0; i-- { // libuv keeps closing handles on a stack.
		if j := batch[i]; !j.gone {
			n.run(j, "A handle was closed during this turn, so the close phase runs ", name(j), ".")
		}
	}
}
