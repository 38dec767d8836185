package loop

import (
	"math"
	"strconv"
)

const (
	frameInterval = 1000.0 / 60
	// HTML's rule: a timer nested deeper than freeNesting waits at least clampedDelay.
	freeNesting  = 5
	clampedDelay = 4
)

// browser is the event loop of the HTML standard. Where that leaves a choice,
// it chooses as Chromium does.
type browser struct {
	*state
	waiting   minHeap[job]
	inputs    queue // Served before other tasks.
	tasks     queue
	frames    queue
	idlers    queue
	nextFrame float64 // Infinite while nothing needs drawing.
	nesting   int     // Of the timer that is running.
}

func newBrowser(s *state) *browser {
	return &browser{state: s, waiting: byDueTime(), nextFrame: math.Inf(1)}
}

func (b *browser) accept(j *job) bool {
	switch j.Op {
	case OpTimer, OpInterval:
		b.startTimer(j, j.At)
	case OpFetch:
		b.wait(j, "answer at ")
	case OpInput:
		b.wait(j, "click at ")
	case OpTask:
		b.enqueue(j, "event")
	case OpMessage:
		b.enqueue(j, "message")
	case OpIdle:
		b.idlers.push(j)
		b.move(j, IdleCallbacks, 0, "")
	case OpFrame:
		b.frames.push(j)
		b.move(j, Frames, 0, "")
		b.wantFrame(j.At)
	case OpPaint:
		b.retire(j)
		b.wantFrame(j.At)
	default:
		return false
	}
	return true
}

func (b *browser) cancel(*job) {}

func (b *browser) startTimer(j *job, from float64) {
	j.nesting = b.nesting + 1
	switch {
	case b.nesting > freeNesting && j.Delay < clampedDelay:
		j.due = from + clampedDelay
		b.wait(j, "nested, so clamped to 4 ms: due at ")
	case j.Delay == 0:
		j.due = from
		b.enqueue(j, "0 ms timer")
	default:
		j.due = from + j.Delay
		b.wait(j, ms(j.Delay)+" timer, due at ")
	}
}

func (b *browser) wait(j *job, note string) {
	b.waiting.push(j)
	b.move(j, WebAPIs, j.due, note+ms(j.due))
}

func (b *browser) enqueue(j *job, note string) {
	if j.Op == OpInput {
		b.inputs.push(j)
		b.move(j, Tasks, -1, note)
		return
	}
	b.tasks.push(j)
	b.move(j, Tasks, 0, note)
}

func (b *browser) wantFrame(at float64) {
	b.nextFrame = min(b.nextFrame, (math.Floor(at/frameInterval+1e-9)+1)*frameInterval)
}

func (b *browser) loop() {
	for !b.closed {
		b.nesting = 0
		b.spin()
		b.release()
		b.raceFrame()
		switch {
		case b.inputs.peek() != nil:
			b.runTask(b.inputs.peek())
		case b.nextFrame <= b.now:
			b.render()
		case b.tasks.peek() != nil:
			b.runTask(b.tasks.peek())
		case b.idlers.peek() != nil:
			b.phase = PhaseIdle
			j := b.idlers.peek()
			b.run(j, "No task is waiting and no frame is due, so there is time for the idle callback ", name(j), ".")
		default:
			b.sleep()
		}
	}
}

// release queues a task for each wait that has ended. It happens only between
// tasks, so a timer that fell due during one lands behind that task's 0 ms timers.
func (b *browser) release() {
	var released []*job
	for j := b.waiting.peek(); j != nil && j.due <= b.now; j = b.waiting.peek() {
		b.waiting.pop()
		b.enqueue(j, "ready at "+ms(j.due))
		released = append(released, j)
	}
	if len(released) == 0 {
		return
	}
	b.phase = PhaseTask
	if len(released) == 1 {
		b.say("The wait for ", name(released[0]), " is over, so the browser puts it in the task queue.")
	} else {
		b.say(strconv.Itoa(len(released)), " waits are over, so the browser puts their jobs in the task queue, earliest first.")
	}
}

// raceFrame marks the first frame that competes with a task: the display keeps
// its own beat, and a real script can end at any point of it.
func (b *browser) raceFrame() {
	frame, task := b.frames.peek(), b.tasks.peek()
	if frame == nil || task == nil || b.races > 0 || b.nextFrame <= b.now {
		return
	}
	b.phase = PhaseTask
	if b.race("the display keeps its own beat, and here the next frame is still some way off, so "+name(task)+" runs before "+name(frame)+".",
		"the display keeps its own beat, and here a frame is due at once, so "+name(frame)+" runs before "+name(task)+".") {
		b.nextFrame = b.now
	}
}

func (b *browser) runTask(j *job) {
	b.phase, b.nesting = PhaseTask, j.nesting
	b.retire(j)
	if j.Op == OpInterval {
		b.repeat(j)
	}
	if j.Op == OpInput {
		b.run(j, "The stack is empty and input goes ahead of other tasks, so the browser dispatches ", name(j), ".")
		return
	}
	b.run(j, "The stack and the microtask queue are empty, so the loop takes the oldest task, ", name(j), ".")
}

// repeat sets an interval's next run before this one starts. It keeps to the
// beat, and drops the beats that it has missed.
func (b *browser) repeat(j *job) {
	beat := b.now
	if j.Delay >= clampedDelay || j.Delay > 0 && j.nesting <= freeNesting {
		beat -= math.Mod(b.now-j.due, j.Delay)
	}
	b.startTimer(b.admit(j.Request), beat)
}

func (b *browser) render() {
	b.phase, b.nextFrame = PhaseRender, math.Inf(1)
	batch := b.frames.take()
	for j := batch.peek(); j != nil; j = batch.peek() {
		b.run(j, "A frame is due, so ", name(j), " runs just before the browser draws.")
	}
	if b.frames.peek() == nil {
		b.nextFrame = math.Inf(1) // What the callbacks changed is drawn in this frame.
	}
	b.say("The frame’s callbacks are done, so the browser works out style and layout, and paints.")
}

func (b *browser) sleep() {
	wake, reason := b.nextFrame, "the next frame"
	if j := b.waiting.peek(); j != nil && j.due < wake {
		wake, reason = j.due, name(j)
	}
	if math.IsInf(wake, 1) {
		b.pause()
		return
	}
	b.phase = PhaseIdle
	b.say("Every queue is empty, so the thread sleeps for ", ms(wake-b.now), ", until ", reason, " is due.")
	b.sleepUntil(wake)
}
