// Package loop models the event loops of a browser and of Node on a virtual
// clock. It decides which callback runs next, and says why. The callbacks and
// their microtasks run elsewhere, on a real JavaScript engine.
package loop

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A Model is one run of one event loop. The loop is a coroutine, so that it
// reads like the loop that it models: it pauses wherever a callback would run.
type Model struct {
	state  *state
	host   host
	resume func() (struct{}, bool)
	stop   func()
}

type host interface {
	// accept takes a new job, and reports whether this host knows its Op.
	accept(*job) bool
	// cancel is told of a job that was withdrawn while it waited.
	cancel(*job)
	loop()
}

// New returns a model whose main script is about to run. Close it after use.
func New(setup Setup) (*Model, error) {
	m := &Model{state: &state{jobs: map[int]*job{}, flips: setup.Flips}}
	switch setup.Host {
	case Browser:
		m.host = newBrowser(m.state)
	case Node:
		m.host = newNode(m.state, setup.Module)
	default:
		return nil, fmt.Errorf("no model of %q: choose %q or %q", setup.Host, Browser, Node)
	}
	m.resume, m.stop = iter.Pull(func(yield func(struct{}) bool) {
		m.state.yield = yield
		m.host.loop()
	})
	return m, nil
}

// Next takes what the program did in the last job, or in its main script, and
// runs the loop up to the next one. The Turn is valid until the next call.
func (m *Model) Next(report Report) (Turn, error) {
	s := m.state
	s.turn, s.quiet = Turn{Events: s.turn.Events[:0]}, report.Quiet
	for _, request := range report.Requests {
		s.step = request.Step
		if !m.apply(request) {
			return Turn{}, fmt.Errorf("this host has no operation %q", request.Op)
		}
	}
	s.turn.Moves, s.moves, s.step = s.moves, nil, 0
	s.now = max(s.now, report.Now)
	m.resume()
	s.turn.Time = s.now
	return s.turn, nil
}

// Close ends the loop's coroutine.
func (m *Model) Close() { m.stop() }

func (m *Model) apply(request Request) bool {
	s := m.state
	old := s.jobs[request.ID]
	if request.Op == OpRef || request.Op == OpUnref {
		if old != nil {
			s.setRef(old, request.Op == OpRef)
		}
		return true
	}
	if old != nil {
		s.retire(old)
		m.host.cancel(old)
	}
	return request.Op == OpCancel || m.host.accept(s.admit(request))
}

// A job is a callback that waits for its turn.
type job struct {
	Request
	order   int     // Breaks ties: the job asked for first goes first.
	due     float64 // When its wait ends.
	place   Place
	note    string
	ref     bool // It keeps Node's loop alive.
	gone    bool // It has run or been cancelled. Queues drop it when they reach it.
	raced   bool
	nesting int // How many browser timers set each other to get here.
	page    *Page
}

func dueFirst(a, b *job) bool { return a.due < b.due || a.due == b.due && a.order < b.order }

func isGone(j *job) bool { return j.gone }

// state is what both hosts keep: the clock, the jobs and the Turn being built.
type state struct {
	now    float64
	jobs   map[int]*job
	refs   int // Jobs that keep the loop alive.
	orders int
	phase  Phase
	spins  int // Turns since the loop last slept.
	races  int
	flips  []int

	turn   Turn
	moves  []Move // Not yet part of an event.
	step   int
	quiet  bool
	yield  func(struct{}) bool
	closed bool
}

func (s *state) admit(request Request) *job {
	s.orders++
	j := &job{Request: request, order: s.orders, due: request.At + request.Delay}
	if request.Op == OpFetch {
		page := Fetch(request.Path)
		j.page, j.due = &page, request.At+page.Latency
	}
	s.jobs[j.ID] = j
	s.setRef(j, true)
	return j
}

func (s *state) setRef(j *job, ref bool) {
	switch {
	case ref && !j.ref:
		s.refs++
	case !ref && j.ref:
		s.refs--
	}
	j.ref = ref
}

func (s *state) move(j *job, to Place, rank float64, note string) {
	j.place, j.note = to, note
	if !s.quiet {
		s.moves = append(s.moves, Move{ID: j.ID, To: to, Note: note, Rank: rank, Step: s.step})
	}
}

func (s *state) retire(j *job) {
	j.gone = true
	delete(s.jobs, j.ID)
	s.setRef(j, false)
	s.move(j, "", 0, "")
}

// say adds a step to the trace, with the moves made since the last.
func (s *state) say(sentence ...string) {
	if !s.quiet {
		s.turn.Events = append(s.turn.Events, Event{Time: s.now, Phase: s.phase, Why: strings.Join(sentence, ""), Moves: s.moves})
		s.moves = nil
	}
}

// race records a choice that a real host leaves to chance, and reports whether
// it goes the less usual way.
func (s *state) race(usual, flipped string) bool {
	s.races++
	flip := slices.Contains(s.flips, s.races)
	if flip {
		usual = flipped
	}
	s.say("Either order: ", usual)
	if !s.quiet {
		s.turn.Events[len(s.turn.Events)-1].Race = s.races
	}
	return flip
}

// run hands a job to the engine, and returns once it and its microtasks are done.
func (s *state) run(j *job, why ...string) {
	if !j.gone {
		s.retire(j)
	}
	s.say(why...)
	s.turn.Run, s.turn.Page = j.ID, j.page
	s.pause()
}

func (s *state) pause() { s.closed = s.closed || !s.yield(struct{}{}) }

// spin charges for a turn of the loop, or a loop that never sleeps would never
// reach its timers. The price rises so that a long wait fits in a trace.
func (s *state) spin() {
	s.spins++
	switch {
	case s.spins <= 30:
		s.now += 0.01
	case s.spins <= 500:
		s.now += 0.1
	default:
		s.now++
	}
}

func (s *state) sleepUntil(t float64) {
	s.now, s.spins = max(s.now, t), 0
}

func name(j *job) string { return "“" + j.Label + "”" }

// ms writes a time to a tenth of a millisecond.
func ms(t float64) string {
	tenths := int64(t*10 + 0.5)
	if tenths%10 == 0 {
		return strconv.FormatInt(tenths/10, 10) + " ms"
	}
	return strconv.FormatInt(tenths/10, 10) + "." + strconv.FormatInt(tenths%10, 10) + " ms"
}
