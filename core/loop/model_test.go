package loop

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A script stands in for a program: what each job asks for when it runs, by
// its label. The main script's label is "".
type script map[string][]Request

func ask(op Op, label string, delay float64) Request {
	return Request{Op: op, Label: label, Delay: delay}
}

// play runs a script to its end. It returns "label@ms" for each job, and all that the loop said.
func play(t *testing.T, setup Setup, s script) (ran []string, events []Event) {
	t.Helper()
	model, err := New(setup)
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	labels := []string{""}
	for turn := (Turn{}); len(ran) < 100; {
		report := Report{Now: turn.Time}
		for _, request := range s[labels[turn.Run]] {
			if request.ID = slices.Index(labels, request.Label); request.ID < 0 {
				request.ID, labels = len(labels), append(labels, request.Label)
			}
			request.At = turn.Time
			report.Requests = append(report.Requests, request)
		}
		if turn, err = model.Next(report); err != nil {
			t.Fatal(err)
		}
		events = append(events, turn.Events...)
		if turn.Run == 0 {
			break
		}
		ran = append(ran, fmt.Sprintf("%s@%d", labels[turn.Run], int(turn.Time)))
	}
	return ran, events
}

func TestOrderAndTime(t *testing.T) {
	race := []Request{ask(OpTimer, "timer", 0), ask(OpImmediate, "immediate", 0)}
	nested := script{"": {ask(OpTimer, "1", 0)}}
	for level := 1; level < 8; level++ {
		nested[fmt.Sprint(level)] = []Request{ask(OpTimer, fmt.Sprint(level+1), 0)}
	}
	var reads []Request
	for _, label := range strings.Fields("a b c d e f") {
		reads = append(reads, ask(OpWork, label, 2))
	}
	node, browser := Setup{Host: Node}, Setup{Host: Browser}
	for name, c := range map[string]struct {
		setup  Setup
		script script
		want   string
		races  int
	}{
		"the top-level race":       {node, script{"": race}, "timer@1 immediate@1", 1},
		"the race, flipped":        {Setup{Host: Node, Flips: []int{1}}, script{"": race}, "immediate@0 timer@1", 1},
		"no race in a module":      {Setup{Host: Node, Module: true}, script{"": race}, "immediate@0 timer@1", 0},
		"no race inside I/O":       {node, script{"": {ask(OpWork, "read", 2)}, "read": race}, "read@2 immediate@2 timer@3", 0},
		"a race in an immediate":   {node, script{"": {ask(OpImmediate, "i", 0)}, "i": race}, "i@0 immediate@0 timer@1", 1},
		"four threads":             {node, script{"": reads}, "a@2 b@2 c@2 d@2 e@4 f@4", 0},
		"unref lets the loop end":  {node, script{"": {ask(OpTimer, "a", 5), ask(OpTimer, "b", 9), ask(OpUnref, "b", 0)}}, "a@5", 0},
		"unref runs while it goes": {node, script{"": {ask(OpTimer, "a", 5), ask(OpTimer, "b", 9), ask(OpUnref, "a", 0)}}, "a@5 b@9", 0},
		"a timer cancels its twin": {node, script{"": {ask(OpTimer, "a", 5), ask(OpTimer, "b", 5)}, "a": {ask(OpCancel, "b", 0)}}, "a@5", 0},
		"the phases in order": {node, script{"": {
			ask(OpTimer, "timer", 2), ask(OpClose, "close", 0), ask(OpImmediate, "check", 0), ask(OpMessage, "poll", 0), ask(OpDefer, "pending", 0),
		}}, "pending@0 poll@0 check@0 close@0 timer@2", 0},
		"the seventh timer is clamped": {browser, nested, "1@0 2@0 3@0 4@0 5@0 6@0 7@4 8@8", 0},
		"a frame asked for in a frame": {browser, script{"": {ask(OpFrame, "a", 0)}, "a": {ask(OpFrame, "b", 0)}}, "a@16 b@33", 0},
		"a frame that wins its race": {
			Setup{Host: Browser, Flips: []int{1}}, script{"": {ask(OpTimer, "task", 0), ask(OpFrame, "frame", 0)}}, "frame@0 task@0", 1,
		},
		"input first and idle last": {
			browser, script{"": {ask(OpIdle, "idle", 0), ask(OpTimer, "task", 0), ask(OpInput, "click", 0)}}, "click@0 task@0 idle@0", 0,
		},
		"an interval keeps its beat": {
			browser, script{"": {ask(OpInterval, "beat", 10), ask(OpTimer, "stop", 35)}, "stop": {ask(OpCancel, "beat", 0)}},
			"beat@10 beat@20 beat@30 stop@35", 0,
		},
	} {
		ran, events := play(t, c.setup, c.script)
		races := len(slices.DeleteFunc(events, func(e Event) bool { return e.Race == 0 }))
		if got := strings.Join(ran, " "); got != c.want || races != c.races {
			t.Errorf("%s: ran %s with %d races, want %s with %d", name, got, races, c.want, c.races)
		}
	}
}

func TestPollSaysHowLongItBlocks(t *testing.T) {
	for want, requests := range map[string][]Request{
		"blocks for 50 ms, until the next timer": {ask(OpTimer, "a", 50)},
		"blocks until I/O finishes, 2 ms":        {ask(OpWork, "a", 2)},
		"but I/O wakes it after 2 ms":            {ask(OpTimer, "a", 50), ask(OpWork, "b", 2)},
		"without blocking":                       {ask(OpImmediate, "a", 0)},
		"blocks for ever":                        {ask(OpHold, "a", 0)},
	} {
		_, events := play(t, Setup{Host: Node}, script{"": requests})
		poll := events[slices.IndexFunc(events, func(e Event) bool { return e.Phase == PhasePoll })]
		if !strings.Contains(poll.Why, want) {
			t.Errorf("the poll phase says %q, want %q", poll.Why, want)
		}
	}
}

func TestAnUnknownHostOrOperationIsRefused(t *testing.T) {
	if _, err := New(Setup{Host: "deno"}); err == nil {
		t.Error("New accepts an unknown host")
	}
	model, _ := New(Setup{Host: Browser})
	defer model.Close()
	if _, err := model.Next(Report{Requests: []Request{{Op: OpImmediate, ID: 1}}}); err == nil {
		t.Error("a browser accepts an immediate")
	}
}

func TestFetchEchoesThePathAndTakesADelay(t *testing.T) {
	page := Fetch(`/a"b?x=1&delay=250`)
	var echo struct{ Path string }
	if err := json.Unmarshal([]byte(page.Body), &echo); err != nil || echo.Path != `/a"b` || page.Latency != 250 {
		t.Errorf("got %+v (%v)", page, err)
	}
}
